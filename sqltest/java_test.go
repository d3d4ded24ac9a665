package sqltest

import (
	"os"
	"path/filepath"
	"testing"

	"hs2d/conf"
	"hs2d/runtime/java/javatest"
)

// The answers are those of Hive 2.3.9 with the same jar.
func TestJavaFunctions(t *testing.T) {
	t.Parallel()
	hive, folder := conf.AuxJars.Name+"="+javatest.HiveJars(t), t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("java")))
	javatest.Build(t, "java/src/example/*.java", filepath.Join(folder, "data", "functions.jar"))
	for _, variant := range variants {
		t.Run(variant.name, func(t *testing.T) {
			newRunner(t, folder, append([]string{hive}, variant.settings...)).check("java/functions.case", false)
		})
	}
}
