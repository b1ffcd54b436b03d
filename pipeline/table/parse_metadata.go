package table

import (
	"bytes"
	"encoding/json"
	"math/bits"
	"slices"
	"unsafe"
)

// Field numbers and enumerations from Arrow's File.fbs, Schema.fbs and Message.fbs.
const (
	footerSchema, footerDictionaries, footerBatches                     = 1, 2, 3
	schemaEndianness, schemaFields, schemaMetadata                      = 0, 1, 2
	fieldName, fieldTypeID, fieldType, fieldDictionary                  = 0, 2, 3, 4
	pairKey, pairValue                                                  = 0, 1
	encodingID, encodingIndex                                           = 0, 1
	intBits, intSigned, floatPrecision, compressionCodec                = 0, 1, 0, 0
	messageKind, messageHeader                                          = 1, 2
	dictionaryID, dictionaryData, dictionaryIsDelta                     = 0, 1, 2
	batchLength, batchNodes, batchBuffers, batchCompression, batchViews = 0, 1, 2, 3, 4

	kindDictionary, kindBatch                                            = 2, 3
	idNull, idInt, idFloat, idUtf8, idBool, idLargeUtf8, idUtf8View byte = 1, 2, 3, 5, 6, 20, 24
)

// object is a flatbuffer table. The flatbuffers library meets a bad offset with a
// panic, which could not be told from a fault of our own.
type object struct {
	data  []byte
	start int
}

func objectAt(data []byte, pointer int) *object { return &object{data, follow(data, pointer)} }

func follow(data []byte, pointer int) int { return pointer + int(numberAt[uint32](data, pointer)) }

// find returns the position of a field, or 0 if it is absent.
func (o *object) find(field int) int {
	require(o != nil, "a part of its description is missing")
	slots, slot := o.start-int(numberAt[int32](o.data, o.start)), 4+2*field
	if slot >= int(numberAt[uint16](o.data, slots)) {
		return 0
	}
	if offset := numberAt[uint16](o.data, slots+slot); offset != 0 {
		return o.start + int(offset)
	}
	return 0
}

func scalar[T number](o *object, field int) T {
	if at := o.find(field); at != 0 {
		return numberAt[T](o.data, at)
	}
	return 0
}

func (o *object) int64(field int) int64 { return scalar[int64](o, field) }
func (o *object) byte(field int) byte   { return scalar[byte](o, field) }

func (o *object) child(field int) *object {
	if at := o.find(field); at != 0 {
		return objectAt(o.data, at)
	}
	return nil
}

// vector returns the bytes of a vector whose elements have the given size, and their position.
func (o *object) vector(field, size int) ([]byte, int) {
	at := o.find(field)
	if at == 0 {
		return nil, 0
	}
	at = follow(o.data, at)
	return section(o.data, at+4, int(numberAt[uint32](o.data, at))*size), at + 4
}

func numberAt[T number](data []byte, offset int) T {
	return view[T](section(data, offset, int(unsafe.Sizeof(T(0)))))[0]
}

func section(data []byte, offset, size int) []byte {
	require(offset >= 0 && size >= 0 && size <= len(data)-offset, "an offset or size is out of range")
	return data[offset : offset+size : offset+size]
}

// layout is how a file stores a column.
type layout struct {
	id         byte // Arrow's type of the values
	index      Type // of the dictionary indexes, if there are any
	dictionary int64
}

// file is an Arrow file whose metadata has been read.
type file struct {
	budget
	data      []byte
	footer    *object
	schema    Schema
	layouts   []layout
	metadata  map[string]string
	batches   []*batch
	rows      int
	buffered  int // bytes in the buffers read so far
	bareNulls int // rows of type null read so far
	codecs
}

func openFile(data []byte) *file {
	const magic = "ARROW1"
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xff\xff\xff")):
		refuse("this is an Arrow stream; write the Arrow IPC file format (Feather version 2) instead")
	case !bytes.HasPrefix(data, []byte(magic)):
		refuse("not an Arrow IPC file (Feather version 2)")
	}
	require(len(data) >= 18 && bytes.HasSuffix(data, []byte(magic)), "its end is missing")
	end := len(data) - len(magic) - 4
	size := int(numberAt[uint32](data, end))
	f := &file{budget: budget(baseBudget + budgetPerByte*len(data)), data: data, footer: objectAt(section(data, end-size, size), 0)}
	f.readSchema(f.footer.child(footerSchema))
	f.eachMessage(footerBatches, kindBatch, func(header *object, body []byte) {
		b := f.newBatch(header, body)
		f.batches = append(f.batches, b)
		if f.rows += b.rows; f.rows > MaxRows {
			refuse("the table has more rows than the limit of %d", MaxRows)
		}
	})
	return f
}

func (f *file) children(o *object, field int) []*object {
	pointers, start := o.vector(field, 4)
	f.spend(len(pointers)/4, 256)
	children := make([]*object, len(pointers)/4)
	for i := range children {
		children[i] = objectAt(o.data, start+4*i)
	}
	return children
}

func (f *file) text(o *object, field int) string {
	text, _ := o.vector(field, 1)
	f.spend(len(text), 1)
	return string(text)
}

func (f *file) eachMessage(blocksField int, kind byte, visit func(header *object, body []byte)) {
	const blockSize = 24 // offset int64, metadata size int32, padding, body size int64
	blocks, _ := f.footer.vector(blocksField, blockSize)
	f.spend(len(blocks)/blockSize, 256)
	for block := range slices.Chunk(blocks, blockSize) {
		offset, size := int(view[int64](block)[0]), int(view[int32](block)[2])
		metadata := section(f.data, offset, size)
		prefix := 4
		if numberAt[uint32](metadata, 0) == 0xffffffff {
			prefix = 8
		}
		message := objectAt(metadata, prefix)
		require(message.byte(messageKind) == kind, "a message is of the wrong kind")
		visit(message.child(messageHeader), section(f.data, offset+size, int(view[int64](block)[2])))
	}
}

func (f *file) readSchema(schema *object) {
	if schema.byte(schemaEndianness) != 0 {
		refuse("big-endian Arrow files are not supported")
	}
	for _, field := range f.children(schema, schemaFields) {
		name, l := f.text(field, fieldName), layout{id: field.byte(fieldTypeID)}
		if encoding := field.child(fieldDictionary); encoding != nil {
			l.dictionary, l.index = encoding.int64(encodingID), Int32
			if index := encoding.child(encodingIndex); index != nil {
				l.index = integerType(index)
			}
		}
		f.layouts = append(f.layouts, l)
		f.schema.Fields = append(f.schema.Fields, Field{Name: name, Type: valueType(name, l.id, field.child(fieldType))})
	}
	f.metadata = map[string]string{}
	for _, pair := range f.children(schema, schemaMetadata) {
		f.metadata[f.text(pair, pairKey)] = f.text(pair, pairValue)
	}
	if err := f.schema.checkNames(); err != nil {
		refuse("%w", err)
	}
	if list, ok := f.metadata[keyMetadata]; ok {
		var key []string
		require(json.Unmarshal([]byte(list), &key) == nil, "its list of key columns is malformed")
		if f.schema.setKey(key) != nil {
			// A script dropped a key column but passed the metadata on.
			_ = f.schema.setKey(nil)
		}
	}
}

func valueType(column string, id byte, details *object) Type {
	switch id {
	case idNull:
		return Float64 // as an empty column of a CSV file is
	case idBool:
		return Bool
	case idInt:
		return integerType(details)
	case idUtf8, idLargeUtf8, idUtf8View:
		return Label
	case idFloat:
		if precision := details.byte(floatPrecision); precision == 1 || precision == 2 {
			return Float32 + Type(precision-1)
		}
	}
	name, known := map[byte]string{idFloat: "float16", 4: "binary", 7: "decimal", 8: "date", 9: "time",
		10: "timestamp", 11: "interval", 12: "list", 13: "struct", 14: "union", 15: "binary", 16: "list", 17: "map",
		18: "duration", 19: "binary", 21: "list", 22: "run-end encoded", 23: "binary", 25: "list", 26: "list"}[id]
	require(known, "a column's type is unknown")
	refuse("column %q has the unsupported type %s; convert it to booleans, integers, 32- or 64-bit floats, or text (in pandas, with astype(str))", column, name)
	return 0
}

func integerType(details *object) Type {
	size := scalar[uint32](details, intBits)
	require(size == 8 || size == 16 || size == 32 || size == 64, "an integer type has an impossible size")
	step := Type(bits.TrailingZeros32(size / 8))
	if details.byte(intSigned) != 0 {
		return Int8 + step
	}
	return Uint8 + step
}
