package grouping

import (
	"context"
	"slices"

	"github.com/clienterrors/clienterrors/internal/collect"
	"github.com/clienterrors/clienterrors/internal/grouping/block"
	"github.com/clienterrors/clienterrors/internal/store"
)

// usersAtOnce bounds the users whose packed reports are in memory together.
const usersAtOnce = 2000

// A userChange is one report that a user gains or loses in a group. It is a single
// number, so that a pass's hundreds of thousands sort quickly by user and group.
type userChange uint64

func newUserChange(user, group, sign int32) userChange {
	return userChange(user)<<32 | userChange(group)<<1 | userChange(max(sign, 0))
}

func (c userChange) user() int32  { return int32(c >> 32) }
func (c userChange) group() int32 { return int32(uint32(c) >> 1) }
func (c userChange) sign() int32  { return int32(c&1)*2 - 1 }

// numberUsers gives each current fact the number of its user.
func (b *batch) numberUsers(ctx context.Context) error {
	var unread []string
	for _, id := range b.userIDs {
		if _, read := b.userNumbers[id]; !read && id != "" {
			b.userNumbers[id], unread = 0, append(unread, id)
		}
	}
	if len(unread) > 0 {
		var numbers []int32
		var highest int32
		err := b.QueryRow(ctx, `
			SELECT ARRAY(SELECT coalesce((SELECT number FROM clienterrors_group_user WHERE user_id = id), 0) FROM unnest($1::text[]) id),
			       (SELECT coalesce(max(number), 0) FROM clienterrors_group_user)`, unread).Scan(&numbers, &highest)
		if err != nil {
			return err
		}
		for i, id := range unread {
			if numbers[i] == 0 {
				numbers[i] = highest + int32(len(b.newUsers)) + 1
				b.newUsers[numbers[i]] = id
			}
			b.userNumbers[id] = numbers[i]
		}
	}
	for i, id := range b.userIDs {
		b.current[i].User = b.userNumbers[id]
	}
	return nil
}

// saveUsers saves each user's reports by group, and so learns which groups gain or lose a user.
func (t *transaction) saveUsers(ctx context.Context) error {
	slices.Sort(t.userChanges)
	for changes := t.userChanges; len(changes) > 0; {
		var users []int32
		size := 0
		for ; size < len(changes); size++ {
			if user := changes[size].user(); len(users) == 0 || user != users[len(users)-1] {
				if len(users) == usersAtOnce {
					break
				}
				users = append(users, user)
			}
		}
		if err := t.saveSomeUsers(ctx, users, changes[:size]); err != nil {
			return err
		}
		changes = changes[size:]
	}
	return nil
}

func (t *transaction) saveSomeUsers(ctx context.Context, users []int32, changes []userChange) error {
	packed, err := store.Pairs[int32, []byte](ctx, t, `
		SELECT number, reports FROM clienterrors_group_user WHERE number = ANY ((SELECT $1::int[])::int[])`, users)
	if err != nil {
		return err
	}
	var added, updated, deleted []int32
	var byGroup []block.GroupCount
	for _, user := range users {
		for byGroup = byGroup[:0]; len(changes) > 0 && changes[0].user() == user; changes = changes[1:] {
			if len(byGroup) == 0 || byGroup[len(byGroup)-1].Group != changes[0].group() {
				byGroup = append(byGroup, block.GroupCount{Group: changes[0].group()})
			}
			byGroup[len(byGroup)-1].Reports += changes[0].sign()
		}
		_, stored := packed[user]
		packed[user] = block.AddUserReports(packed[user], byGroup, func(group int32, users int64) {
			if group != 0 {
				t.groups[group].users += users
			}
		})
		switch {
		case packed[user] == nil:
			deleted = append(deleted, user)
		case stored:
			updated = append(updated, user)
		default:
			added = append(added, user)
		}
	}
	packedOf := func(user int32) []byte { return packed[user] }
	return t.exec(ctx, `
		WITH deleted AS (DELETE FROM clienterrors_group_user WHERE number = ANY ($1)),
		updated AS (
			UPDATE clienterrors_group_user u SET reports = n.reports
			FROM unnest($2::int[], $3::bytea[]) AS n (number, reports) WHERE u.number = n.number)
		INSERT INTO clienterrors_group_user SELECT * FROM unnest($4::int[], $5::text[], $6::bytea[]) ON CONFLICT DO NOTHING`,
		deleted, updated, collect.Pluck(updated, packedOf),
		added, collect.Pluck(added, func(user int32) string { return t.newUsers[user] }), collect.Pluck(added, packedOf))
}
