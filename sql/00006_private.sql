-- +goose Up
-- Supabase grants every new table to the roles of its public HTTP API. A table
-- with row-level security is one that the app has opened on purpose.
-- +goose StatementBegin
DO $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('REVOKE ALL ON %s FROM %I', c.oid::regclass, r.rolname) FROM pg_class c, pg_roles r
        WHERE c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
          AND c.relkind = 'r' AND NOT c.relrowsecurity AND r.rolname IN ('anon', 'authenticated')
          AND (c.relname = 'assistant_client_error' OR starts_with(c.relname, 'clienterrors_'))
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
-- +goose StatementEnd

INSERT INTO clienterrors_migration (version_id, is_applied) VALUES (6, true);
