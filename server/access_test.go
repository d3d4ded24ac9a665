package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hs2 "github.com/beltran/gohive/hiveserver"
	"golang.org/x/crypto/bcrypt"

	"hs2d/hs2dtest"
)

// startGuarded starts a server whose users' passwords are their names with "-pw". The user root is an administrator.
func startGuarded(t *testing.T, settings ...string) *hs2dtest.Server {
	var lines string
	for _, user := range []string{"ann", "bob", "hue", "root"} {
		hash, err := bcrypt.GenerateFromPassword([]byte(user+"-pw"), bcrypt.MinCost)
		must(t, err)
		lines += user + ":" + string(hash) + "\n"
	}
	path := filepath.Join(t.TempDir(), "passwords")
	must(t, os.WriteFile(path, []byte(lines), 0o600))
	return hs2dtest.Start(t, append(settings, "hive.server2.authentication=FILE", "hs2d.password.file="+path,
		"hive.users.in.admin.role=root", "hive.server2.long.polling.timeout=10ms")...)
}

func urlOf(server *hs2dtest.Server, user, path string) string {
	if user == "" {
		return "http://" + address(server) + path
	}
	return fmt.Sprintf("http://%s:%[1]s-pw@%s%s", user, address(server), path)
}

func overHTTP(t *testing.T, url string) *client {
	transport, err := thrift.NewTHttpClient(url)
	must(t, err)
	return over(t, transport)
}

func logIn(t *testing.T, server *hs2dtest.Server, user string) *client {
	c := overHTTP(t, urlOf(server, user, "/cliservice"))
	if reply := c.open(10); c.session == nil {
		t.Fatal(reply.Status.GetErrorMessage())
	}
	return c
}

// call returns the status and the body. The headers are pairs of a name and a value.
func call(t *testing.T, method, url string, headers ...string) (int, string) {
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	body, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, string(body)
}

// plain logs in with SASL PLAIN, and returns the server's refusal or "".
func plain(t *testing.T, server *hs2dtest.Server, user, password string) string {
	socket := dial(t, server)
	_, err := io.WriteString(socket, sasl(1, "PLAIN")+sasl(2, "root\x00"+user+"\x00"+password))
	must(t, err)
	header := make([]byte, 5)
	_, err = io.ReadFull(socket, header)
	if must(t, err); string(header) == sasl(5, "") {
		return ""
	}
	refusal, _ := io.ReadAll(socket)
	return string(refusal)
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryTransportDemandsThePassword(t *testing.T) {
	server := startGuarded(t, "hs2d.login.failures.per.minute=1")
	wantText(t, plain(t, server, "ann", "ann-pw"), "")
	wantText(t, plain(t, server, "bob", "ann-pw"), "Error validating the login")
	wantText(t, plain(t, server, "bob", "bob-pw"), "too many failed log-ins")
	wantText(t, connect(t, server).open(10).Status.GetErrorMessage(), "NOSASL carries no credentials")
	for user, want := range map[string]int{"": http.StatusUnauthorized, "eve": http.StatusUnauthorized, "bob": http.StatusTooManyRequests} {
		if got, _ := call(t, "POST", urlOf(server, user, "/cliservice")); got != want {
			t.Errorf("%q: got %d, want %d", user, got, want)
		}
	}
	ann := overHTTP(t, urlOf(server, "ann", "/cliservice"))
	reply, err := ann.OpenSession(t.Context(), &hs2.TOpenSessionReq{ClientProtocol: 9, Username: new("root")})
	must(t, err)
	ann.session = reply.SessionHandle
	wantText(t, ann.value("SELECT current_user()"), "ann")
}

func TestHandlesServeOnlyTheirOwner(t *testing.T) {
	server := startGuarded(t)
	ann, bob := logIn(t, server, "ann"), logIn(t, server, "bob")
	op := ann.start("SELECT 'private'", 0)
	wantText(t, bob.fetch(op, hs2.TFetchOrientation_FETCH_NEXT).Status.GetErrorMessage(), "Invalid OperationHandle")
	reply, err := bob.ExecuteStatement(t.Context(), &hs2.TExecuteStatementReq{SessionHandle: ann.session, Statement: "SELECT 1"})
	must(t, err)
	wantText(t, reply.Status.GetErrorMessage(), "Invalid SessionHandle")
	wantText(t, ann.fetch(op, hs2.TFetchOrientation_FETCH_NEXT).Results.Columns[0].StringVal.Values[0], "private")
}

func TestLimitsByUser(t *testing.T) {
	server := startGuarded(t, "hs2d.max.connections.per.user=1", "hs2d.max.sessions.per.user=1")
	wantText(t, plain(t, server, "hue", "hue-pw"), "")
	wantText(t, plain(t, server, "hue", "hue-pw"), "hs2d.max.connections.per.user")
	wantText(t, overHTTP(t, urlOf(server, "hue", "/cliservice")).open(10).Status.GetErrorMessage(), "hs2d.max.connections.per.user")

	ann := logIn(t, server, "ann")
	wantText(t, overHTTP(t, urlOf(server, "ann", "/cliservice")).open(10).Status.GetErrorMessage(), "hs2d.max.sessions.per.user")
	logIn(t, server, "bob")
	_, err := ann.CloseSession(t.Context(), &hs2.TCloseSessionReq{SessionHandle: ann.session})
	must(t, err)
	logIn(t, server, "ann")
}

// running returns the ids of the queries that the status page shows to a user.
func running(t *testing.T, server *hs2dtest.Server, user string) (ids []string) {
	_, body := call(t, "GET", urlOf(server, user, "/api/status"))
	var status struct{ Running []struct{ ID string } }
	must(t, json.Unmarshal([]byte(body), &status))
	for _, query := range status.Running {
		ids = append(ids, query.ID)
	}
	return ids
}

func TestKillQuery(t *testing.T) {
	server := startGuarded(t)
	ann, annAgain, bob, root := logIn(t, server, "ann"), logIn(t, server, "ann"), logIn(t, server, "bob"), logIn(t, server, "root")
	kill := func(c *client, ids ...string) string {
		return c.wait(c.start("KILL QUERY '"+strings.Join(ids, "' '")+"'", 0)).GetErrorMessage()
	}
	first, second, third := ann.start(slowQuery, 0), ann.start(slowQuery, 0), ann.start(slowQuery, 0)
	ids := running(t, server, "ann")
	wantText(t, kill(bob, ids[0]), "no query with the id")
	wantText(t, kill(root, ids[0]), "no query with the id")
	wantText(t, kill(annAgain, ids[0], ids[1]), "")
	root.wait(root.start("SET ROLE admin", 0))
	wantText(t, kill(root, ids[2]), "")
	for op, killer := range map[*hs2.TOperationHandle]string{first: "ann", second: "ann", third: "root"} {
		wantText(t, ann.wait(op).GetErrorMessage(), "Query was cancelled by "+killer)
	}
}

func TestStatusPageShowsAndCancelsOnlyWhatItShould(t *testing.T) {
	server := startGuarded(t)
	ann := logIn(t, server, "ann")
	ann.wait(ann.start("SET fs.s3a.secret.key=hunter2", 0))
	op := ann.start(slowQuery, 0)
	for user, want := range map[string]bool{"ann": true, "root": true, "bob": false} {
		_, body := call(t, "GET", urlOf(server, user, "/api/status"))
		if strings.Contains(body, "CROSS JOIN") != want || strings.Contains(body, `"ann"`) != want || strings.Contains(body, "hunter2") {
			t.Errorf("%s sees %s", user, body)
		}
	}
	cancel := "/api/cancel?id=" + running(t, server, "ann")[0]
	for _, test := range []struct {
		method, user, path string
		headers            []string
		want               int
	}{
		{"GET", "", "/healthz", nil, http.StatusOK},
		{"GET", "", "/readyz", nil, http.StatusOK},
		{"GET", "", "/metrics", nil, http.StatusUnauthorized},
		{"GET", "", "/", nil, http.StatusUnauthorized},
		{"GET", "", "/api/status", nil, http.StatusUnauthorized},
		{"GET", "bob", "/", nil, http.StatusOK},
		{"POST", "", cancel, nil, http.StatusUnauthorized},
		{"POST", "bob", cancel, nil, http.StatusNotFound},
		{"GET", "ann", cancel, nil, http.StatusNotFound},
		{"POST", "ann", cancel, []string{"Origin", "http://page.example"}, http.StatusForbidden},
		{"POST", "ann", cancel, []string{"Sec-Fetch-Site", "same-site"}, http.StatusForbidden},
		{"POST", "root", cancel, []string{"Sec-Fetch-Site", "same-origin"}, http.StatusNoContent},
	} {
		if got, body := call(t, test.method, urlOf(server, test.user, test.path), test.headers...); got != test.want {
			t.Errorf("%+v: got %d, %s", test, got, body)
		}
	}
	wantText(t, ann.wait(op).GetErrorMessage(), "cancelled by root")
	for len(running(t, server, "root")) > 0 {
		time.Sleep(time.Millisecond)
	}
	plain(t, server, "ann", "wrong")
	_, metrics := call(t, "GET", urlOf(server, "bob", "/metrics"))
	for _, want := range []string{"hs2d_sessions 1", "hs2d_login_failures_total 1", `hs2d_statement_duration_seconds_count{outcome="canceled"} 1`} {
		wantText(t, metrics, "\n"+want+"\n")
	}
}

func TestOpenStatusPageAnswersOnlyToLocalNames(t *testing.T) {
	server := hs2dtest.Start(t)
	for host, want := range map[string]int{"localhost:1": http.StatusOK, "[::1]:1": http.StatusOK, "page.example:1": http.StatusForbidden} {
		if got, _ := call(t, "GET", urlOf(server, "", "/api/status"), "Host", host); got != want {
			t.Errorf("%s: got %d", host, got)
		}
	}
}

func TestPublicMetrics(t *testing.T) {
	_, metrics := call(t, "GET", urlOf(startGuarded(t, "hs2d.metrics.public=true"), "", "/metrics"))
	wantText(t, metrics, "hs2d_connections 1")
}
