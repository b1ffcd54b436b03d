package lexicon

import (
	"example.org/repro/pipeline/stage"
	"example.org/repro/pipeline/table"
	"example.org/repro/stages/n400/n400rows"
	"example.org/repro/stages/wordlist"
)

// describeList says how a list was read, and writes its covariates. The entries must still be in the list's order.
func (p Params) describeList(env *stage.Env, list wordlist.List) (err error) {
	env.Notes = append(env.Notes, list.Notes...)
	if len(p.Source.Format.Columns) == 0 {
		return nil
	}
	n := len(list.Entries)
	rows, frequencies, untrained := make([]n400rows.ListedItem, n), make([]float64, n), make([]bool, n)
	for i, e := range list.Entries {
		rows[i], frequencies[i], untrained[i] = n400rows.ListedItem{Seed: p.Seed, Item: e.Item}, e.Frequency, !e.Type.Trained()
	}
	t, name := n400rows.ItemCovariates.Table(rows), n400rows.ItemCovariates.Name()
	if list.HasFrequency {
		t.Columns = append(t.Columns, table.NewColumn("frequency", frequencies, untrained))
	}
	if len(list.Covariates) > 0 {
		env.Note("%s", list.Covariates.AppendTo(t, name))
	}
	env.Tables[name], err = t.Encode()
	return err
}
