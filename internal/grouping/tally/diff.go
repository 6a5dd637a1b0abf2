package tally

// Diff is what has changed in some blocks.
type Diff struct {
	// Groups has an entry for each group that gains or loses a report.
	Groups map[int32]*Change
	// Gone holds the reports that were deleted or rewritten, not merely regrouped.
	Gone map[int64]bool
}

// Change is what one group gains and loses.
type Change struct {
	added, removed []*Fact
	users          int64
}

// Compare finds the way from the facts that were counted to the current ones.
// Both are in the order of their ids.
func Compare(counted, current []Fact) Diff {
	d := Diff{map[int32]*Change{}, map[int64]bool{}}
	for before, after := range Pairs(counted, current) {
		if before != nil && after != nil && *before == *after {
			continue
		}
		if before != nil {
			c := d.changeOf(before)
			c.removed = append(c.removed, before)
			regrouped := *before
			if after != nil {
				regrouped.Group = after.Group
			}
			if after == nil || regrouped != *after {
				d.Gone[before.ID] = true
			}
		}
		if after != nil {
			c := d.changeOf(after)
			c.added = append(c.added, after)
		}
	}
	return d
}

func (d Diff) changeOf(f *Fact) *Change {
	c := d.Groups[f.Group]
	if c == nil {
		c = &Change{}
		d.Groups[f.Group] = c
	}
	return c
}

// each visits the changed facts, with +1 for a gain and -1 for a loss.
func (c *Change) each(visit func(f *Fact, sign int64)) {
	for _, f := range c.removed {
		visit(f, -1)
	}
	for _, f := range c.added {
		visit(f, 1)
	}
}

// LatestWithoutVersion returns the time of the latest report gained that names
// no version, or 0.
func (c *Change) LatestWithoutVersion() (latest int64) {
	for _, f := range c.added {
		if f.Values[Version] == "" {
			latest = max(latest, f.Time)
		}
	}
	return latest
}

// Hours holds changes to the reports per hour, as columns.
type Hours struct{ Groups, Hours, Reports []int32 }

// Hours returns the changes by group and hour. Group 0 is all groups together.
func (d Diff) Hours() (h Hours) {
	const hour = 3600e6
	one, all := map[int32]int32{}, map[int32]int32{}
	emit := func(group int32, changes map[int32]int32) {
		for at, n := range changes {
			if n != 0 {
				h.Groups, h.Hours, h.Reports = append(h.Groups, group), append(h.Hours, at), append(h.Reports, n)
			}
		}
	}
	for group, c := range d.Groups {
		c.each(func(f *Fact, sign int64) { one[int32(f.Time/hour)] += int32(sign) })
		for at, n := range one {
			all[at] += n
		}
		emit(group, one)
		one = emptied(one)
	}
	emit(0, all)
	return h
}

// emptied returns an empty map. It reuses m unless that has grown large, since
// clearing and ranging cost by a map's capacity.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 32 {
		return map[K]V{}
	}
	clear(m)
	return m
}
