package vm

import (
	"reflect"
	"testing"
)

func TestCastsStartAtTheObject(t *testing.T) {
	for _, typ := range []reflect.Type{reflect.TypeFor[Text](), reflect.TypeFor[list](), reflect.TypeFor[table](), reflect.TypeFor[record]()} {
		if first := typ.Field(0); first.Type != reflect.TypeFor[Object]() {
			t.Errorf("%v starts with %s, not with its Object", typ, first.Name)
		}
	}
}

func TestObjectCanLieAmongNumbers(t *testing.T) {
	object := reflect.TypeFor[Object]()
	if object.Size() > uintptr(headerWords)*numSize {
		t.Errorf("an Object of %d bytes overruns its %d words", object.Size(), headerWords)
	}
	for field := range object.Fields() {
		if field.Type.Kind() > reflect.Uint64 { // the kinds up to it are bool and the integers
			t.Errorf("Object.%s may hold a pointer", field.Name)
		}
	}
}
