package integration

import (
	"html"
	"testing"

	"hs2d/metastore"
	"hs2d/metastore/metastoretest"
)

func TestWordCountOnSQLite(t *testing.T) { wordCount(t) }

func TestWordCountOnMySQL(t *testing.T) {
	metastoretest.EachServer(t, func(t *testing.T, config metastore.Config) {
		dir := t.TempDir()
		writeFile(t, dir, "hive-site.xml", `<configuration><property>
  <name>javax.jdo.option.ConnectionURL</name>
  <value>`+html.EscapeString(config.URL)+`</value>
</property></configuration>`)
		wordCount(t, "--conf-dir="+dir)
		// A new data directory has no metastore of its own.
		if got := output(t, program(t), "sql", "--conf-dir="+dir, "--data-dir="+t.TempDir(), "-e", "SHOW TABLES IN gohive"); got != "gohive_words\n" {
			t.Errorf("the server's tables are not in MySQL: %q", got)
		}
	})
}

// wordCount has every client make a table, load a file, count its words and list
// tables and columns, and do the last three again after a restart.
func wordCount(t *testing.T, flags ...string) {
	files := t.TempDir()
	poem := writeFile(t, files, "poem.txt", "the sea the sky\nthe café by the sea\n")
	flags = append(flags, "--data-dir="+t.TempDir(), "--allow-path="+files)
	for _, phase := range []string{"first", "restarted"} {
		server := serve(t, flags...)
		for _, client := range clients {
			t.Run(phase+"/"+client.name, func(t *testing.T) {
				table := client.name + "_words"
				statements := []string{"SELECT word, count(*) AS n FROM (SELECT explode(split(line, ' ')) AS word FROM " + table +
					") w GROUP BY word ORDER BY n DESC, word"}
				if phase == "first" {
					output(t, program(t), "sql", "-u", jdbcURL(server.port, ""), "-e", "CREATE DATABASE "+client.name)
					statements = append([]string{
						"CREATE TABLE " + table + " (line string)",
						"LOAD DATA LOCAL INPATH '" + poem + "' INTO TABLE " + table,
					}, statements...)
				}
				want := "the\t4\nsea\t2\nby\t1\ncafé\t1\nsky\t1\n" + table + "\nline\tstring\n"
				if got := client.run(t, server.port, client.name, statements); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
		server.stop(t)
	}
}
