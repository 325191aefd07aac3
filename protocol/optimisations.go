package protocol

import (
	"fmt"
	"slices"
	"strings"
)

// AllOptimisations, in a request's Without, stands for every optimisation that
// the runtime offers to turn off.
const AllOptimisations = "all"

// CanGoWithout returns an error unless the runtime that sent h offers to turn
// off each of the named optimisations.
func (h *Hello) CanGoWithout(names ...string) error {
	for _, name := range names {
		switch {
		case len(h.Optimisations) == 0:
			return fmt.Errorf("the runtime %s has no optimisations to turn off", h.Name)
		case name != AllOptimisations && !slices.Contains(h.Optimisations, name):
			return fmt.Errorf("the runtime %s has no optimisation %q: use %s or %s", h.Name, name, strings.Join(h.Optimisations, ", "), AllOptimisations)
		}
	}
	return nil
}
