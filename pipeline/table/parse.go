package table

import (
	"errors"
	"fmt"
)

// Arrow's own reader trusts the sizes in a file, so one flipped byte can make
// it exhaust memory, and it copies every buffer twice. The reader here takes
// the flat types that a table can have and checks each size before using it.

// A file may unpack to baseBudget bytes, plus budgetPerByte for each of its own.
const (
	baseBudget    = 1 << 30
	budgetPerByte = 16
)

// Columns of type null take no space in a file, so their rows have a limit of their own.
const (
	baseNulls    = 1 << 22
	nullsPerByte = 256
)

// ErrDamaged is the cause of an error about a malformed file.
var ErrDamaged = errors.New("the Arrow file is damaged")

// Parse reads an Arrow IPC file. It is safe on any bytes, and refuses a file
// that would unpack to more than 1 GiB plus 16 times its size. The table may
// point into data, which must not change afterwards.
//
// Parse does not look for duplicate keys; [NewIndex] does.
func Parse(data []byte) (*Table, error) {
	t, _, err := parse(data)
	return t, err
}

// Describe returns a file's schema and row count without reading its columns.
func Describe(data []byte) (schema Schema, rows int, err error) {
	defer catch(&err)
	f := openFile(data)
	return f.schema, f.rows, nil
}

func parse(data []byte) (t *Table, metadata map[string]string, err error) {
	defer catch(&err)
	f := openFile(data)
	return &Table{f.readColumns()}, f.metadata, nil
}

// refusal carries an error from deep in the reader to catch.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func require(ok bool, problem string) {
	if !ok {
		refuse("%w: %s", ErrDamaged, problem)
	}
}

// catch turns a refusal into an error. Any other panic is a fault of the reader, not of the file.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	default:
		panic(cause)
	}
}

// budget is the number of bytes that reading a file may still allocate or scan.
type budget int

func (b *budget) spend(count, size int) {
	require(count >= 0, "a size is negative")
	if count > int(*b)/size {
		refuse("the Arrow file is damaged, or unpacks to more than the limit of 1 GiB plus %d times its size", budgetPerByte)
	}
	*b -= budget(count * size)
}
