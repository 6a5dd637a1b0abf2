package block

// GroupCount is a number of reports in one group, or a change to that number.
type GroupCount struct{ Group, Reports int32 }

// AddUserReports applies changes to a user's packed reports by group, and returns
// the result, which is nil if the user has none left. The changes are in the order
// of their groups. For each group that gains or loses the user, it calls changed
// with 1 or -1.
//
// The packed form is Format, and then each group with its reports, as varints.
func AddUserReports(packed []byte, changes []GroupCount, changed func(group int32, users int64)) []byte {
	result := append(make([]byte, 0, 1+len(packed)+3*len(changes)), Format)
	r := reader{data: packed, at: min(1, len(packed))}
	for _, change := range changes {
		var before int32
		for r.more() {
			start := r.at
			group, reports := int32(r.number()), int32(r.number())
			if group < change.Group {
				result = append(result, packed[start:r.at]...)
				continue
			}
			if group == change.Group {
				before = reports
			} else {
				r.at = start
			}
			break
		}
		after := before + change.Reports
		if after > 0 {
			result = appendNumbers(result, int(change.Group), int(after))
		}
		if before == 0 && after > 0 {
			changed(change.Group, 1)
		} else if before > 0 && after <= 0 {
			changed(change.Group, -1)
		}
	}
	if result = append(result, packed[r.at:]...); len(result) == 1 {
		return nil
	}
	return result
}
