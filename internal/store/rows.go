package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// A Querier is the pool or a transaction.
type Querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// Column returns the one column of a query.
func Column[T any](ctx context.Context, q Querier, sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[T])
}

// Structs returns the rows of a query whose columns are in the order of T's fields.
func Structs[T any](ctx context.Context, q Querier, sql string, args ...any) ([]T, error) {
	rows, _ := q.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// Pairs returns a map from the first column of a query to the second.
func Pairs[K comparable, V any](ctx context.Context, q Querier, sql string, args ...any) (map[K]V, error) {
	result := map[K]V{}
	var key K
	var value V
	rows, _ := q.Query(ctx, sql, args...)
	_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error {
		result[key] = value
		return nil
	})
	return result, err
}
