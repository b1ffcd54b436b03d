package manifest

// Own is what a user states about a run's tables.
type Own struct {
	Claims    []Claim     `toml:"claim,omitempty" json:"claims,omitempty"`
	Published []Published `toml:"published,omitempty" json:"published,omitempty"`
	Curves    []Curve     `toml:"curve,omitempty" json:"curves,omitempty"`
}

// Conditions are written as for `repro show --where`. A config may give a lone one without brackets.
type Conditions []string

// Selection is the rows of a table that meet every condition.
type Selection struct {
	Table string     `toml:"table" json:"table"`
	Where Conditions `toml:"where,omitempty" json:"where,omitempty"`
	// Place is the config's file and line, for messages. A stored run has none.
	Place string `toml:"-" json:"-"`
}

// Claim is a [[claim]] of the config. It holds for a seed if every selected row does.
type Claim struct {
	Name string `toml:"name" json:"name"`
	Says string `toml:"says" json:"says"`
	Selection
	Holds Conditions `toml:"holds" json:"holds"`
}

// Published is a [[published]] number of the config. Ours is the mean of a column over the selected rows.
type Published struct {
	Quantity string   `toml:"quantity" json:"quantity"`
	Source   string   `toml:"source" json:"source"`
	Value    *float64 `toml:"value" json:"value"`
	Within   *float64 `toml:"within" json:"within"`
	Fitted   bool     `toml:"fitted" json:"fitted,omitempty"`
	Selection
	Column string `toml:"column" json:"column"`
}

// Curve is a [[curve]] of the config: Y against X, with a line for each value of the columns in By.
type Curve struct {
	Name  string `toml:"name" json:"name"`
	Title string `toml:"title,omitempty" json:"title,omitempty"`
	Selection
	X  string   `toml:"x" json:"x"`
	Y  string   `toml:"y" json:"y"`
	By []string `toml:"by,omitempty" json:"by,omitempty"`
}
