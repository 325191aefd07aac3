package confine

import ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

func landlockABI() (int, error) { return ll.LandlockGetABIVersion() }
