package vm

import "lockstep/protocol"

// site returns the site of the current instruction.
func (m *Machine) site() Site { return m.Sites[m.ip.indexIn(m.Code)] }

// Line returns the line that the machine is at.
func (m *Machine) Line() int32 { return m.site().Line }

// File returns the file that the machine is in.
func (m *Machine) File() string { return m.fileOf(m.site(), m.ip.indexIn(m.Code)) }

// Calls returns the places of the calls in progress, innermost first. It leaves
// out the outermost, which is the machine's own call of main or a test.
func (m *Machine) Calls() []protocol.CallSite {
	var calls []protocol.CallSite
	list := func(site Site, pc int) {
		calls = append(calls, protocol.CallSite{File: m.fileOf(site, pc), Line: int(site.Line)})
	}
	pc := m.ip.indexIn(m.Code)
	for depth := m.depth; ; depth-- {
		for site := m.Sites[pc]; site.Within != 0; {
			site = m.Inlined[site.Within-1].Site
			list(site, pc)
		}
		if depth <= 1 {
			return calls
		}
		pc = m.calls[depth-1].indexIn(m.Code)
		list(m.Sites[pc], pc)
	}
}
