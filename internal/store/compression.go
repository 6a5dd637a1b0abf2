package store

import (
	"context"
	"fmt"
	"strings"
)

// missingCompression lists the statements that give LZ4 to the long columns that have
// no method of their own, if the server has LZ4 and the table is the service's.
const missingCompression = `
	SELECT format('ALTER TABLE assistant_client_error ALTER COLUMN %I SET COMPRESSION lz4;', attname)
	FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
	WHERE attrelid = 'assistant_client_error'::regclass AND pg_has_role(relowner, 'USAGE')
	  AND attname IN ('stack', 'component_stack', 'breadcrumbs', 'tags') AND attcompression = ''
	  AND EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals))`

// restoreCompression chooses LZ4 again after a restore. A backup leaves that choice of
// the migrations out, so that a server which was built without LZ4 can restore it.
func (s *Store) restoreCompression(ctx context.Context) error {
	statements, err := Column[string](ctx, s.Pool, missingCompression)
	if err == nil && len(statements) > 0 {
		_, err = s.Pool.Exec(ctx, schemaLockWait+strings.Join(statements, ""))
	}
	if err != nil {
		return fmt.Errorf("choosing the reports' compression: %w", err)
	}
	return nil
}
