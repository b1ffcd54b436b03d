package n400rows

import "example.org/repro/pipeline/table"

// ListedItem starts a row of item_covariates. The list's own columns follow.
type ListedItem struct {
	Seed int32  `col:"seed,key" doc:"The seed."`
	Item string `col:"item,key" doc:"As in items."`
}

// ItemCovariates stands apart from Items, so that editing a covariate trains nothing anew.
var ItemCovariates = table.Declare[ListedItem]("item_covariates",
	"With lexicon.columns: each listed item, then its frequency if the list has any, then the list's other columns under their own names.")
