package diff

import (
	"fmt"
	"html"
	"io"
	"strings"

	"example.org/repro/pipeline/tabletext"
)

// commentBytes leaves room below the 65,536 characters of a GitHub comment.
const commentBytes = 60_000

// WriteMarkdown writes the report as a comment on a pull request. Whatever
// comes from a run is set as code, where it cannot link, mention or format.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s → %s: %s\n", codeSpan(r.Old), codeSpan(r.New), r.tableCounts())
	section := func(title string, items []string) {
		fmt.Fprintf(&out, "\n**%s**\n\n", title)
		for _, item := range items {
			fmt.Fprintf(&out, "- %s\n", codeSpan(item))
		}
	}
	if summary := r.ClaimsSummary(); summary != "" && r.Outcome != Equal {
		section(summary, atMost(30, r.claimLines()))
	}
	if causes := r.CauseLines(); causes != nil && r.Outcome != Equal {
		section("Cause", causes)
	} else if causes != nil {
		section("Without effect", causes)
	}
	omitted := 0
	for _, t := range r.Tables {
		if t.Outcome == Equal {
			continue
		}
		open := ""
		if r.count(Equal) >= len(r.Tables)-3 {
			open = " open"
		}
		body := printableLines(t.lines(fullDetail))
		fence := "``" + backticksBeyond(body)
		details := fmt.Sprintf("\n<details%s><summary><code>%s</code>: %s</summary>\n\n%stext\n%s%s\n\n</details>\n",
			open, html.EscapeString(tabletext.Printable(t.Name)), t.Outcome, fence, body, fence)
		if out.Len()+len(details) > commentBytes {
			omitted++
		} else {
			out.WriteString(details)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "\nLeft out for length: %s. `--format json` has everything.\n", plural(omitted, "table"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func codeSpan(text string) string {
	text = tabletext.Printable(text)
	ticks := backticksBeyond(text)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// backticksBeyond is a run of backticks longer than any in text.
func backticksBeyond(text string) string {
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
