package vec

import (
	"fmt"
	"strings"
)

// listing is what the assembly emitters share: the text so far, where the values live, and the open loops.
type listing struct {
	strings.Builder
	allocation
	kernel string // the name of the arguments' type
	loops  []int
	labels int
}

func (l *listing) emit(mnemonic string, operands ...string) {
	fmt.Fprintf(l, "\t%s\n", strings.TrimSpace(mnemonic+" "+strings.Join(operands, ", ")))
}

// openLoop returns the labels of a new loop's top and end, and closeLoop those of the innermost one.
func (l *listing) openLoop() (top, end string) {
	l.labels++
	l.loops = append(l.loops, l.labels)
	return loopLabels(l.labels)
}

func (l *listing) closeLoop() (top, end string) {
	n := l.loops[len(l.loops)-1]
	l.loops = l.loops[:len(l.loops)-1]
	return loopLabels(n)
}

func loopLabels(n int) (top, end string) { return fmt.Sprint("loop", n), fmt.Sprint("done", n) }

func (l *listing) label(name string) { fmt.Fprintf(l, "%s:\n", name) }

// field addresses an argument, by the offsets that the compiler writes to go_asm.h.
func (l *listing) field(name, base string) string {
	return fmt.Sprintf("%s_%s(%s)", l.kernel, name, base)
}

func immediate(n int) string { return fmt.Sprint("$", n) }

// stride returns by how many bytes a pointer, or by how much a count, moves in n steps.
func stride(v *value, n int) int {
	if v.slice != "" {
		return 4 * n
	}
	return n
}
