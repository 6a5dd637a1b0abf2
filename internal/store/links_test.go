package store_test

import (
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/clienterrors/clienterrors/internal/apptest"
	"github.com/clienterrors/clienterrors/internal/testkit"
)

const appTables = `
	CREATE TABLE assistant_conversation (id integer PRIMARY KEY, user_id text);
	CREATE TABLE assistant_message (id bigint PRIMARY KEY, user_id varchar(255));
	CREATE TABLE assistant_turn (id serial PRIMARY KEY, user_id integer);
	INSERT INTO assistant_conversation VALUES (1, 'ada'), (2, 'bob'), (3, NULL), (4, 'ada'), (2147483647, 'ada');
	INSERT INTO assistant_message VALUES (1, 'ada'), (2, 'bob');
	INSERT INTO assistant_turn VALUES (1, 42)`

func inConversation(id any) object {
	return object{"scope": "linked", "message": "m", "conversationId": id}
}

func TestOnlyTheReportersOwnIDsAreKept(t *testing.T) {
	s := apptest.Start(t, "--allow-anonymous")
	s.Report("ada", inConversation(1))
	s.Exec(appTables) // they appear while the service runs
	s.Do("POST", "", "", inConversation(3))
	for _, id := range []any{2, 3, 99, 0, -1, 1.5, "1", 1<<32 + 1} {
		s.Report("ada", inConversation(id))
	}
	if n := s.Count("conversation_id IS NULL"); n != 10 {
		t.Errorf("%d of 10 ids that cannot be proved are null", n)
	}

	all := object{"scope": "s", "message": "m", "conversationId": 1, "messageId": 1, "turnId": 1}
	s.Report("ada", all)
	s.Report("42", all)
	s.Report("ada", inConversation(2147483647))
	for _, want := range []string{
		"user_id = 'ada' AND conversation_id = 1 AND message_id = 1 AND turn_id IS NULL",
		"user_id = '42' AND conversation_id IS NULL AND message_id IS NULL AND turn_id = 1",
		"conversation_id = 2147483647",
	} {
		if s.Count(want) != 1 {
			t.Errorf("no row with %s", want)
		}
	}

	s.Exec(`DELETE FROM assistant_conversation; DELETE FROM assistant_message; DELETE FROM assistant_turn`)
	if n := s.Count("coalesce(conversation_id, message_id, turn_id) IS NULL"); n != 13 {
		t.Errorf("%d of 13 rows outlived the app's deletes with null ids", n)
	}
}

func TestALinkedRowDeletedAfterItsCheckFailsNoReport(t *testing.T) {
	s := apptest.Start(t)
	s.Exec(appTables)
	s.Report("ada", inConversation(1))
	// The row goes between the check and the insert, the first time alone.
	s.Exec(`CREATE SEQUENCE attempts;
		CREATE FUNCTION vanish() RETURNS trigger LANGUAGE plpgsql AS
			'BEGIN IF nextval(''attempts'') = 1 THEN DELETE FROM assistant_conversation WHERE id = 4; END IF; RETURN NEW; END';
		CREATE TRIGGER vanish BEFORE INSERT ON assistant_client_error FOR EACH ROW WHEN (NEW.conversation_id = 4) EXECUTE FUNCTION vanish()`)
	wantAccepted(t, inOneBatch(t, s, func() {}, inConversation(4), minimal))
}

func TestChangedOrDroppedAppTablesFailNoReport(t *testing.T) {
	s := apptest.Start(t)
	s.Exec(appTables)
	s.Report("ada", inConversation(1))
	s.Exec(`ALTER TABLE assistant_conversation DROP COLUMN user_id`)
	s.Report("ada", inConversation(1))
	s.Exec(`DROP TABLE assistant_conversation CASCADE`)
	s.Report("ada", inConversation(1))
	if n := s.Count("conversation_id IS NULL"); n != 2 {
		t.Errorf("%d null ids, want 2", n)
	}
}

func TestATableThatIsRefusedCostsOnlyItsOwnIDs(t *testing.T) {
	s := apptest.Start(t)
	s.Exec(appTables + `; INSERT INTO assistant_turn VALUES (2, 7); UPDATE assistant_conversation SET user_id = '7'`)
	all := object{"scope": "s", "message": "m", "conversationId": 1, "messageId": 1, "turnId": 2}
	s.Report("7", all)
	s.Exec(`ALTER TABLE assistant_message DROP COLUMN user_id`)
	s.Report("7", all)
	if n := s.Count("conversation_id = 1 AND message_id IS NULL AND turn_id = 2"); n != 2 {
		t.Errorf("%d of 2 reports kept the other two ids", n)
	}
}

func TestAKeyThatCannotBeAddedIsNotTriedForEachReport(t *testing.T) {
	s := apptest.Start(t)
	s.Exec(`CREATE TABLE assistant_conversation (id integer, user_id text); CREATE SEQUENCE attempts;
		CREATE FUNCTION note() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''attempts''); END';
		CREATE EVENT TRIGGER note ON ddl_command_start EXECUTE FUNCTION note()`)
	for range 20 {
		s.Report("ada", object{"scope": "s", "message": "m", "conversationId": 1, "turnId": 1})
	}
	if s.Count("(SELECT last_value FROM attempts) < 10") != 20 {
		t.Error("the app's table was locked again and again")
	}
}

func TestALockedRowCostsOnlyItsOwnID(t *testing.T) {
	t.Parallel()
	admin := testkit.Database(t)
	role, url := newRole(t, admin)
	testkit.SQL(t, admin, appTables+"; GRANT SELECT (id, user_id), REFERENCES (id) ON assistant_conversation, assistant_message, assistant_turn TO "+role)
	s := apptest.StartOn(t, url)
	var deleting pgx.Tx
	lock := sync.OnceFunc(func() { deleting = holding(t, admin, `DELETE FROM assistant_conversation WHERE id = 4`) })
	locked := object{"scope": "locked", "message": "m", "conversationId": 4, "messageId": 1}
	bobs := object{"user": "bob", "scope": "bobs", "message": "m", "conversationId": 2}
	for range 2 { // the second batch knows the locked row
		wantAccepted(t, inOneBatch(t, s, lock, bobs, locked, inConversation(1), locked, minimal))
	}
	if s.Count("scope = 'bobs' AND conversation_id = 2") != 2 || s.Count("scope = 'linked' AND conversation_id = 1") != 2 ||
		s.Count("scope = 'locked' AND conversation_id IS NULL AND message_id = 1") != 4 || s.Count("true") != 12 {
		t.Errorf("stored: %s", testkit.SQL(t, admin, "SELECT scope, conversation_id, message_id FROM assistant_client_error"))
	}
	testkit.Must(t, deleting.Rollback(t.Context()))
	if s.Report("ada", locked); s.Count("conversation_id = 4") != 1 {
		t.Error("the id was lost after the lock had gone")
	}
}
