package builtin

import "lockstep/fastrt/internal/vm"

var collections = []*Builtin{
	{Name: "length", Params: []Role{Sized}, Result: Int, Cheap: true, Op: vm.OpLength},
	{Name: "get", Params: []Role{ListOrMap, Key}, Result: Item, FallibleOnMap: true, Cheap: true, Op: vm.OpGet},

	{Name: "push", Params: []Role{List, Item}, Result: Same, Op: vm.OpPush},
	{Name: "pop", Params: []Role{List}, Result: Same, Fallible: true, Op: vm.OpPop},
	{Name: "slice", Params: []Role{List, Int, Int}, Result: Same, Fallible: true, Op: vm.OpSlice},
	{Name: "set_at", Params: []Role{List, Int, Item}, Result: Same, Fallible: true, Op: vm.OpSet},
	{Name: "all_of", Params: []Role{List, Predicate}, Result: Bool},
	{Name: "any_of", Params: []Role{List, Predicate}, Result: Bool},

	{Name: "put", Params: []Role{Map, Key, Item}, Result: Same, Op: vm.OpPut},
	{Name: "get_or", Params: []Role{Map, Key, Item}, Result: Item, Cheap: true, Op: vm.OpGetOr},
	{Name: "has", Params: []Role{Map, Key}, Result: Bool, Cheap: true, Op: vm.OpHas},
	{Name: "keys", Params: []Role{Map}, Result: KeyList, Op: vm.OpKeys},
}
