package vm

import (
	"reflect"
	"runtime"
	"testing"
	"weak"
)

func TestCastsStartAtTheObject(t *testing.T) {
	for _, typ := range []reflect.Type{reflect.TypeFor[Text](), reflect.TypeFor[list](), reflect.TypeFor[table]()} {
		if first := typ.Field(0); first.Type != reflect.TypeFor[Object]() {
			t.Errorf("%v starts with %s, not with its Object", typ, first.Name)
		}
	}
}

func TestRecordStartsAsAnObjectDoes(t *testing.T) {
	object, record := reflect.TypeFor[Object](), reflect.TypeFor[record]()
	for _, name := range []string{"kind", "shared", "shape"} {
		want, _ := object.FieldByName(name)
		if got, _ := record.FieldByName(name); got.Offset != want.Offset || got.Type != want.Type {
			t.Errorf("record.%s is not where Object.%[1]s is", name)
		}
	}
	if record.Size() < object.Size() || record.Size()%numSize != 0 {
		t.Errorf("a record takes %d bytes, and an Object %d", record.Size(), object.Size())
	}
}

func TestBatchesHoldNoOtherPointers(t *testing.T) {
	for _, typ := range []reflect.Type{reflect.TypeFor[Object](), reflect.TypeFor[record]()} {
		for field := range typ.Fields() {
			if field.Type.Kind() > reflect.Uint64 { // the kinds up to it are bool and the integers
				t.Errorf("%v.%s may hold a pointer", typ, field.Name)
			}
		}
	}
	if n := reflect.TypeFor[Text]().NumField(); n != 3 {
		t.Errorf("a Text has %d fields; invariant 7 accounts for its Object, bytes and marks", n)
	}
	if maxShort > stride {
		t.Error("a short text may be given marks")
	}
}

// The collector must find every object of a record, whichever way it was allocated.
func TestRecordsOfEverySizeKeepTheirFields(t *testing.T) {
	var records []*record
	var texts []weak.Pointer[Object]
	for nums := range 9 {
		for refs := range 9 {
			r := new(Machine).blank(&Shape{Nums: make([]int32, nums), Refs: make([]int32, refs)}, 0)
			for i := range uint32(refs) {
				*r.ref(i) = NewText("field").Ref
				texts = append(texts, weak.Make(*r.ref(i)))
			}
			for i := range uint32(nums) {
				*r.num(i) = int64(i)
			}
			records = append(records, r)
		}
	}
	runtime.GC()
	for _, r := range records {
		for i := range r.refs {
			if texts[0].Value() != *r.ref(i) {
				t.Fatalf("a record of %d numbers and %d objects has lost object %d", r.nums, r.refs, i)
			}
			texts = texts[1:]
		}
	}
}
