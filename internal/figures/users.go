package figures

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// GroupUser is a user who has hit a bug.
type GroupUser struct {
	UserID         string    `json:"userId"`
	Count          int64     `json:"count"`
	LastSeen       time.Time `json:"lastSeen"`
	LatestReportID int64     `json:"latestReportId"`
}

// UserPage is part of a group's users.
type UserPage struct {
	Users []GroupUser
	// Total counts the users on all pages, and Filtered covers the group's reports that meet the filter.
	Total    int
	Filtered Figures
}

// Users returns a page of the users who have reports in a group that meet the filter.
// Those with the most reports come first.
func (rd *Reader) Users(ctx context.Context, id int64, f Filter, offset, limit int) (UserPage, error) {
	group, err := rd.Summary(ctx, id)
	if err != nil {
		return UserPage{}, err
	}
	type affected struct {
		number, reports int32
		latest          block.Position
	}
	var all []affected
	var filtered sum
	indexes := map[int32]int32{}
	err = rd.scan(ctx, f, int32(group.ID), func(fact *block.Fact) {
		if filtered.add(fact); fact.User == 0 {
			return
		}
		i, seen := indexes[fact.User]
		if !seen {
			i = int32(len(all))
			indexes[fact.User], all = i, append(all, affected{number: fact.User, latest: fact.Position})
		}
		if all[i].reports++; fact.Compare(all[i].latest) > 0 {
			all[i].latest = fact.Position
		}
	})
	if err != nil {
		return UserPage{}, err
	}
	slices.SortFunc(all, func(a, b affected) int { return cmp.Or(cmp.Compare(b.reports, a.reports), b.latest.Compare(a.latest)) })
	page := all[min(offset, len(all)):]
	page = page[:min(limit, len(page))]

	ids, err := store.Pairs[int32, string](ctx, rd.pool, `SELECT number, user_id FROM clienterrors_group_user WHERE number = ANY ($1)`,
		collect.Pluck(page, func(a affected) int32 { return a.number }))
	// A user who has just been erased has no id.
	page = slices.DeleteFunc(page, func(a affected) bool { return ids[a.number] == "" })
	users := collect.Pluck(page, func(a affected) GroupUser {
		return GroupUser{ids[a.number], int64(a.reports), time.UnixMicro(a.latest.Time).UTC(), a.latest.ID}
	})
	return UserPage{users, len(all), filtered.figures()}, err
}
