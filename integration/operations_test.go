package integration

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/beltran/gohive"
)

const endlessQuery = `WITH n AS (SELECT posexplode(split(space(9999), ' ')) AS (i, s))
SELECT max(hash(a.i, b.i, c.i)) FROM n a CROSS JOIN n b CROSS JOIN n c`

func get(t *testing.T, url string) (status int, body string) {
	response, err := http.Get(url)
	must(t, err)
	content, err := io.ReadAll(response.Body)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode, string(content)
}

func hiveconf(settings ...string) (flags []string) {
	for _, setting := range settings {
		flags = append(flags, "--hiveconf="+setting)
	}
	return flags
}

// begin starts a statement as a user whose password is that name with "-pw", and does not wait for it.
func begin(t *testing.T, port int, user, statement string) *gohive.Cursor {
	config := gohive.NewConnectConfiguration()
	config.Username, config.Password = user, user+"-pw"
	connection, err := gohive.Connect("127.0.0.1", port, "NONE", config)
	must(t, err)
	t.Cleanup(func() { _ = connection.Close() }) // the server may have stopped
	cursor := connection.Cursor()
	cursor.Execute(t.Context(), statement, true)
	must(t, cursor.Err)
	return cursor
}

func TestDraining(t *testing.T) {
	server := serve(t, "--data-dir="+t.TempDir(), "--hiveconf=hs2d.shutdown.timeout=1h", "--hiveconf=hs2d.result.buffer.size=1k")
	cursor := begin(t, server.port, "ann", "SELECT pos FROM (SELECT posexplode(split(space(19999), ' '))) t")
	must(t, server.cmd.Process.Signal(syscall.SIGTERM))
	eventually(t, "/readyz to fail", func() bool {
		status, _ := get(t, fmt.Sprintf("http://127.0.0.1:%d/readyz", server.port))
		return status == http.StatusServiceUnavailable
	})
	if _, stderr, _ := run(t, program(t), "sql", "-u", jdbcURL(server.port, ""), "-e", "SELECT 1"); !strings.Contains(stderr, "shutting down") {
		t.Errorf("a new client is told %q", stderr)
	}
	rows := 0
	for cursor.WaitForCompletion(t.Context()); cursor.HasMore(t.Context()); rows++ {
		var n int32
		cursor.FetchOne(t.Context(), &n)
		must(t, cursor.Err)
	}
	if rows != 20000 {
		t.Errorf("got %d rows", rows)
	}
	server.wait(t)
}

func TestDrainingHasAnEnd(t *testing.T) {
	server := serve(t, "--data-dir="+t.TempDir(), "--hiveconf=hs2d.shutdown.timeout=50ms")
	begin(t, server.port, "ann", endlessQuery)
	if log := server.stop(t); !strings.Contains(log, `"outcome":"canceled"`) || !strings.Contains(log, `"query_id":"hs2d_`) {
		t.Error(log)
	}
}

func TestProxyRulesAreReloaded(t *testing.T) {
	dir := t.TempDir()
	allow := func(user string) {
		writeFile(t, dir, "core-site.xml", `<configuration>
  <property><name>hadoop.proxyuser.hue.hosts</name><value>127.0.0.1</value></property>
  <property><name>hadoop.proxyuser.hue.users</name><value>`+user+`</value></property>
</configuration>`)
	}
	allow("ann")
	server := serve(t, "--data-dir="+t.TempDir(), "--conf-dir="+dir)
	actsAs := func(user string) bool {
		return whoIs(t, jdbcURL(server.port, ";user=hue;hive.server2.proxy.user="+user)) == user
	}
	if !actsAs("ann") || actsAs("bob") {
		t.Error("the first rules do not hold")
	}
	allow("bob")
	must(t, server.cmd.Process.Signal(syscall.SIGHUP))
	if eventually(t, "the new rules", func() bool { return actsAs("bob") }); actsAs("ann") {
		t.Error("the first rules still hold")
	}
	server.stop(t)
}

func TestCertificateIsReloaded(t *testing.T) {
	certificate, key := selfSigned(t)
	nextCertificate, nextKey := selfSigned(t)
	server := serve(t, hiveconf("hs2d.data.dir="+t.TempDir(), "hive.server2.use.SSL=true", "hs2d.tls.certificate="+certificate, "hs2d.tls.key="+key)...)
	trust := func(path string) *tls.Config {
		content, err := os.ReadFile(path)
		must(t, err)
		config := &tls.Config{RootCAs: x509.NewCertPool()}
		config.RootCAs.AppendCertsFromPEM(content)
		return config
	}
	shakeHands := func(config *tls.Config) {
		t.Helper()
		c, err := tls.Dial("tcp", fmt.Sprint("127.0.0.1:", server.port), config)
		must(t, err)
		must(t, c.Close())
	}
	first, next := trust(certificate), trust(nextCertificate)
	must(t, os.Rename(nextCertificate, certificate))
	shakeHands(first) // half of a renewal
	must(t, os.Rename(nextKey, key))
	shakeHands(next)
	server.stop(t)
}

func TestPasswordsStayOnTheServer(t *testing.T) {
	settings := passwordFile(t, "ann")
	_, path, _ := strings.Cut(settings[1], "=")
	dir := filepath.Dir(path)
	server := serve(t, append(hiveconf(settings...), "--hiveconf=hive.users.in.admin.role=ann", "--data-dir="+t.TempDir(), "--allow-path="+dir)...)
	url := jdbcURL(server.port, ";user=ann;password=ann-pw")
	for file, allowed := range map[string]bool{writeFile(t, dir, "notes", "hello\n"): true, path: false} {
		if stdout, stderr, err := run(t, program(t), "sql", "-u", url, "-e", "SET ROLE admin; dfs -cat file://"+file); (err == nil) != allowed {
			t.Errorf("%s: %s%s", file, stdout, stderr)
		}
	}
	whoIs(t, url+"-mistyped")
	if log := server.stop(t); strings.Contains(log, "ann-pw") || !strings.Contains(log, "the password is wrong") {
		t.Error(log)
	}
}
