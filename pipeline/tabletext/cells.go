// Package tabletext writes tables as text, and reads the CSV files that users' scripts write.
package tabletext

import (
	"io"

	"example.org/repro/pipeline/table"
)

// A cell appends one column's value in a row.
type cell func(dst []byte, row int) []byte

// newCell spells each distinct label once.
func newCell(c *table.Column, null string, spell func(label string) string) cell {
	labels := make([]string, len(c.Labels()))
	for i, label := range c.Labels() {
		labels[i] = spell(label)
	}
	return func(dst []byte, row int) []byte {
		switch {
		case c.IsNull(row):
			return append(dst, null...)
		case c.Type == table.Label:
			return append(dst, labels[c.Word(row)]...)
		}
		return c.AppendText(dst, row)
	}
}

// stream writes head, each row and tail through a buffer of constant size.
func stream(w io.Writer, head []byte, rows int, appendRow cell, tail string) error {
	const flushBytes = 64 << 10
	buffer := head
	for row := range rows {
		if buffer = appendRow(buffer, row); len(buffer) >= flushBytes {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	_, err := w.Write(append(buffer, tail...))
	return err
}
