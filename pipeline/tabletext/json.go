package tabletext

import (
	"encoding/json"
	"io"
	"math"

	"example.org/repro/pipeline/table"
)

// JSON writes an array with one object per row. NaN and the infinities, which
// JSON lacks, are the strings "NaN", "Inf" and "-Inf".
func JSON(w io.Writer, t *table.Table) error {
	cells, names := make([]cell, len(t.Columns)), make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i], names[i] = newCell(c, "null", jsonString), jsonString(c.Name)+":"
	}
	return stream(w, []byte("["), t.Len(), func(dst []byte, row int) []byte {
		if row > 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, "\n{"...)
		for i, c := range t.Columns {
			dst = append(dst, names[i]...)
			if c.Type.IsFloat() && !(math.Abs(c.Float(row)) <= math.MaxFloat64) {
				dst = append(cells[i](append(dst, '"'), row), '"', ',')
			} else {
				dst = append(cells[i](dst, row), ',')
			}
		}
		dst[len(dst)-1] = '}'
		return dst
	}, "\n]\n")
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}
