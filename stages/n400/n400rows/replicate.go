package n400rows

// OfNetwork is a row that embeds a Replicate.
type OfNetwork interface{ Whose() Replicate }

// Whose implements OfNetwork.
func (r Replicate) Whose() Replicate { return r }
