package tally

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// UserChange is what one user's reports gain and lose.
type UserChange []groupCount

type groupCount struct{ group, reports int32 }

// Users returns the changes by user. Anonymous reports have none.
func (d Diff) Users() map[string]*UserChange {
	users := map[string]*UserChange{}
	for group, c := range d.Groups {
		c.each(func(f *Fact, sign int64) {
			if f.User == "" {
				return
			}
			u := users[f.User]
			if u == nil {
				u = &UserChange{}
				users[f.User] = u
			}
			if last := len(*u) - 1; last >= 0 && (*u)[last].group == group {
				(*u)[last].reports += int32(sign)
			} else {
				*u = append(*u, groupCount{group, int32(sign)})
			}
		})
	}
	return users
}

// ApplyUser returns a user's packed reports by group after the change, which is
// empty if none are left, and notes the groups that gain or lose that user.
func (d Diff) ApplyUser(packed []byte, change UserChange) []byte {
	slices.SortFunc(change, func(a, b groupCount) int { return cmp.Compare(a.group, b.group) })
	out := make([]byte, 0, len(packed)+3*len(change))
	keep := func(c groupCount) {
		if c.reports > 0 {
			out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(c.group)), uint64(c.reports))
		}
	}
	u := unpacker{data: packed}
	next := func() groupCount { return groupCount{int32(u.number()), int32(u.number())} }

	stored := next()
	for _, c := range change {
		for ; stored.group != 0 && stored.group < c.group; stored = next() {
			keep(stored)
		}
		had := stored.group == c.group
		if had {
			c.reports += stored.reports
			stored = next()
		}
		keep(c)
		if has := c.reports > 0; has && !had {
			d.Groups[c.group].users++
		} else if had && !has {
			d.Groups[c.group].users--
		}
	}
	keep(stored)
	return append(out, packed[u.at:]...)
}
