//go:build linux

package database_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hitucc/internal/testing/dbtest"
	"hitucc/internal/testing/mpitest"
)

// user runs the built program in a folder that is also the home.
type user struct {
	*testing.T
	home string
	env  []string
}

// eachUser runs a test side by side for some kinds. No file that it leaves may hold the password.
func eachUser(t *testing.T, kinds []string, test func(u *user, kind string)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			u := &user{T: t, home: t.TempDir()}
			test(u, kind)
			files, _ := filepath.Glob(filepath.Join(u.home, "[^.]*"))
			for _, file := range files {
				u.noPassword(u.read(filepath.Base(file)))
			}
		})
	}
}

var servers = []string{"postgres", "mysql"}

func (u *user) noPassword(text string) {
	if u.Helper(); strings.Contains(text, "hunter2") {
		u.Errorf("the password is in %.1000q", text)
	}
}

// run wants a status, and a text in either stream. One rank runs without a launcher.
func (u *user) run(ranks, status int, want string, args ...string) string {
	u.Helper()
	program := mpitest.Default.Binary(u)
	cmd := mpitest.Command(u, program, args...)
	if ranks > 1 {
		cmd = mpitest.Default.Command(u, ranks, program, args...)
	}
	cmd.Dir, cmd.Env = u.home, append(dbtest.Env(cmd.Env, u.home), u.env...)
	r := mpitest.Wait(u, cmd)
	if u.noPassword(r.Stdout + r.Stderr); r.Status != status || !strings.Contains(r.Stdout+r.Stderr, want) {
		u.Errorf("%d ranks, %q: want status %d and %q, got %v", ranks, args, status, want, r)
	}
	return r.Stdout
}

func (u *user) write(name, text string) {
	if err := os.WriteFile(filepath.Join(u.home, name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

func (u *user) read(name string) string {
	text, err := os.ReadFile(filepath.Join(u.home, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

// randomTable returns a script that makes the table "the.orders", and its rows as CSV.
func randomTable() (script, csv string) {
	r := rand.New(rand.NewPCG(1, 5))
	var rows []string
	for id := range 300 {
		c := []string{"NULL", "1", "2"}[r.IntN(3)]
		rows = append(rows, fmt.Sprintf("%d,%d,%d,%s,%d,%d", id, r.IntN(200), r.IntN(200), c, r.IntN(90), r.IntN(40)))
	}
	script = `CREATE TABLE "the.orders" (id int, a int, b varchar(9), c int, d decimal(9,2), e float); INSERT INTO "the.orders" VALUES (` + strings.Join(rows, "),(") + ");"
	return script, "id,a,b,c,d,e\n" + strings.ReplaceAll(strings.Join(rows, "\n"), "NULL", "")
}

func TestEveryCommand(t *testing.T) {
	eachUser(t, dbtest.Kinds, func(u *user, kind string) {
		script, csv := randomTable()
		d := dbtest.New(u.T, kind, script+`CREATE VIEW v AS SELECT * FROM "the.orders";`)
		at := d.Location()
		u.write("t.csv", csv)
		want := u.run(1, 0, "id\n", "t.csv", "--nulls", "distinct")
		if got := u.run(1, 0, `, table "the.orders"`, at, "--nulls", "distinct", "--stats", "stats.json"); got != want {
			u.Errorf("got the keys\n%swant\n%s", got, want)
		}
		u.run(1, 0, "", at, "--query", "SELECT * FROM v", "-o", "query.json")
		for strategy, allRanks := range map[string][]int{"pairs": {2}, "sample": {1}, "partition": {1, 3}} {
			for _, ranks := range allRanks {
				if got := u.run(ranks, 0, "", at, "--query", "SELECT * FROM v", "--strategy", strategy, "--format", "json"); got != u.read("query.json") {
					u.Errorf("%s on %d ranks gives\n%swant\n%s", strategy, ranks, got, u.read("query.json"))
				}
			}
		}
		u.run(1, 0, ` ON "the.orders" ("id")`, at, "--format", "sql")
		u.run(1, 0, "", at, "-o", "table.json")
		u.run(1, 0, "", at, "--table", "v", "-o", "keys.html")
		u.run(1, 0, "", "profile", at, "--table", "v", "-o", "profile.html")
		u.run(1, 1, "", "verify", at, "--table", "v", "--key", "c", "-o", "verify.json", "--violations", "violations.csv")
		u.run(2, 0, "holds", "verify", at, "--key", "id")
		u.run(2, 0, "300", "profile", at, "--format", "json")

		u.run(2, 0, "version 1, 200 rows", "prepare", at, "--query", "SELECT * FROM v WHERE id < 200", "-o", "t.hitucc")
		u.run(2, 0, "added version 2", "update", "t.hitucc", "--append", at, "--query", "SELECT * FROM v WHERE id >= 200")
		if got := u.run(1, 0, "300 rows", "t.hitucc", "--nulls", "distinct"); got != want {
			u.Errorf("the prepared table has the keys\n%swant\n%s", got, want)
		}
		u.run(1, 0, "added version 3", "update", "t.hitucc", "--delete="+at, "--query", "SELECT * FROM v WHERE id < 10")
		u.run(1, 0, "290", "log", "t.hitucc")
		u.run(1, 2, "formats spell values differently", "update", "t.hitucc", "--append", "t.csv")

		if kind == "sqlite" {
			u.run(1, 0, "identical", "replay", "query.json")
		} else {
			u.run(1, 2, `with the query "SELECT * FROM v"; replay connects only to a server that you name`, "replay", "query.json")
		}
		u.run(2, 0, "identical", "replay", "query.json", at)
		d.SQL(u.T, `CREATE TABLE other (x int); DELETE FROM "the.orders" WHERE id = 0; INSERT INTO "the.orders" VALUES (`+strings.Split(strings.Split(script, "VALUES (")[1], ")")[0]+");")
		u.run(1, 0, "identical", "replay", "table.json", at)
		d.SQL(u.T, `UPDATE "the.orders" SET id = 1000 WHERE id = 0;`)
		u.run(1, 1, "the hash of its rows was", "replay", "table.json", at)
		u.run(2, 2, `has "other", "the.orders", "v"; choose one with --table`, at, "--strategy", "partition")
	})
}

// A date and its midnight have different texts, so a column that has changed its type would give false keys.
func TestTypesThatChange(t *testing.T) {
	eachUser(t, servers, func(u *user, kind string) {
		const script = "CREATE TABLE t (n %s, s %s, day %s); INSERT INTO t VALUES (1, 'a', '2024-01-01');"
		before := dbtest.New(u.T, kind, fmt.Sprintf(script, "int", "char(3)", "date")).Location()
		after := dbtest.New(u.T, kind, fmt.Sprintf(script, "decimal(9,2)", "text", "timestamp")).Location()
		const refusal = `values where the rows before it hold DATE values, and these cannot be compared`
		u.run(1, 2, refusal, before, after)
		u.run(2, 2, refusal, before, after, "--strategy", "partition")
		u.run(1, 0, "1 duplicate row", before, after, "--exclude", "day")
		u.run(1, 0, "version 1", "prepare", before, "-o", "t.hitucc")
		u.run(1, 2, "as a cast in --query does", "update", "t.hitucc", "--append", after)
		u.run(1, 0, "added version 2", "update", "t.hitucc", "--append", after, "--query", "SELECT n, s, CAST(day AS date) AS day FROM t")
		u.run(1, 0, "1 duplicate row", "t.hitucc")
	})
}

func TestPasswords(t *testing.T) {
	eachUser(t, servers, func(u *user, kind string) {
		d := dbtest.New(u.T, kind, "CREATE TABLE t (id int); INSERT INTO t VALUES (1), (2);")
		bare := d.URL(dbtest.User)
		encoded := strings.ReplaceAll(url.QueryEscape(dbtest.Password), "+", "%20")
		refused := map[string]string{"postgres": "password authentication failed", "mysql": "Access denied"}[kind]
		u.run(1, 2, refused, bare)
		u.run(1, 2, "cannot open "+bare+": ", d.URL(dbtest.User+":hunter2wrong"))
		u.run(1, 0, `"path": "`+bare+`"`, bare+"&password="+encoded, "--format", "json")
		u.run(1, 0, "The password is left out of the URL", d.Location(), "--query", "SELECT 1 AS x FROM t", "--format", "html")
		u.run(1, 2, "write @ as %40", d.URL(dbtest.User+":"+dbtest.Password))
		u.run(1, 2, bare, d.Location()+map[string]string{"postgres": "&connect_timeout=soon", "mysql": "&ssl-mode=REQUIRED"}[kind])
		for _, args := range [][]string{{"log"}, {"replay"}, {"update", "--append", "t.csv"}, {"t.csv", "--threads"}} {
			u.run(1, 2, bare, append(args, d.Location())...)
		}
		u.run(1, 0, "has no effect", strings.Replace(d.Location(), "?", "?password=hunter2/&", 1)+"&password="+encoded, "--partition-columns", "--format", "json")
		u.run(1, 2, "only postgres:// and mysql:// URLs are read", "other+"+d.Location())
		u.run(1, 2, "user=ann password=...: no such file", "user=ann password=hunter2")
		u.run(1, 2, "ann:...@unix(socket)/shop: no such file", "ann:hunter2@unix(socket)/shop")

		u.env = []string{map[string]string{"postgres": "PGPASSWORD=", "mysql": "MYSQL_PWD="}[kind] + dbtest.Password}
		u.run(1, 0, "id\n", bare)
		u.env = nil
		u.write(".pgpass", "*:*:*:"+dbtest.User+":"+dbtest.Password+"\n")
		u.write(".my.cnf", "[client]\npassword = \""+dbtest.Password+"\"\n")
		u.run(1, 0, "", bare, "-o", "keys.json")
		u.run(1, 0, "identical", "replay", "keys.json", bare)
	})
}

// cutOff returns the database behind a socket that ends each connection once the server has sent so many bytes.
func cutOff(t *testing.T, d dbtest.Database, bytes int64) dbtest.Database {
	server := d.Socket
	d.Socket = filepath.Join(t.TempDir(), filepath.Base(server))
	listener, err := net.Listen("unix", d.Socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("unix", server); err == nil {
				go func() { _, _ = io.Copy(far, near) }()
				_, _ = io.CopyN(near, far, bytes)
				_ = far.Close()
			}
			_ = near.Close()
		}
	}()
	return d
}

func TestLostConnection(t *testing.T) {
	eachUser(t, servers, func(u *user, kind string) {
		d := dbtest.New(u.T, kind, "CREATE TABLE t AS SELECT i FROM "+counting(kind, 30000))
		at := cutOff(u.T, d, 100_000).Location()
		u.run(1, 2, "to the end: after ", at, "-o", "keys.txt")
		u.run(3, 2, "to the end: after ", at, "-o", "keys.txt", "--strategy", "partition")
		u.run(1, 2, "to the end: after ", "prepare", at, "-o", "t.hitucc")
		if kind == "postgres" {
			u.run(1, 2, "terminating connection", d.Location(), "--query", "SELECT i FROM t WHERE i < 20000 OR pg_terminate_backend(pg_backend_pid())")
		}
		if left, _ := os.ReadDir(u.home); len(left) > 0 {
			u.Errorf("%v was written", left)
		}
	})
}

func TestSQLiteFiles(t *testing.T) {
	eachUser(t, []string{"sqlite"}, func(u *user, kind string) {
		d := dbtest.New(u.T, kind, "CREATE TABLE t AS SELECT i, i % 2 AS odd FROM "+counting(kind, 5000)+";")
		stored, err := os.ReadFile(d.Name)
		if err != nil {
			u.Fatal(err)
		}
		u.write("copy?mode=rw", string(stored))
		u.run(2, 1, "shop.db:1, copy?mode=rw:1", "verify", d.Name, "copy?mode=rw", "--key", "i")
		for _, day := range []string{".lake/day=1", ".lake/day=2"} {
			if err := os.MkdirAll(filepath.Join(u.home, day), 0o700); err != nil {
				u.Fatal(err)
			}
			u.write(day+"/shop.db", string(stored))
			u.write(day+"/shop.db-shm", "locks")
		}
		u.run(2, 0, "i,day\n", ".lake", "--strategy", "partition")
		u.run(1, 0, "10,000 rows", "prepare", ".lake", "-o", "lake.hitucc")
		u.run(1, 0, "added version 2", "update", "lake.hitucc", "--delete", ".lake/day=2")
		u.write("cut.db", string(stored[:len(stored)/2]))
		u.run(1, 2, "malformed", "cut.db")
		if err := mpitest.Command(u, "gzip", filepath.Join(u.home, "cut.db")).Run(); err != nil {
			u.Fatal(err)
		}
		u.run(1, 2, "cannot be read from a pipe or an archive", "cut.db.gz")
		u.write("t.csv", "a\n1\n")
		u.run(1, 2, "--table and --query are for a SQLite file", "t.csv", "--query", "SELECT 1")
		u.run(1, 2, "out of memory", d.Name, "--query", "SELECT randomblob(300000000)")
		if u.read("copy?mode=rw") != string(stored) {
			u.Error("the file has changed")
		}
	})
}

func TestSchemaGoesIntoSQL(t *testing.T) {
	eachUser(t, []string{"postgres"}, func(u *user, kind string) {
		d := dbtest.New(u.T, kind, `CREATE SCHEMA "Sales"; CREATE TABLE "Sales".t AS SELECT generate_series(1, 3) AS id`)
		d.SQL(u.T, u.run(1, 0, ` ON "Sales"."t" ("id")`, d.Location(), "--format", "sql"))
	})
}
