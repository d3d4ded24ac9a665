package conf

import "math"

// Settings of writes and of the trash.
var (
	TrashRetention = declare("hs2d.trash.retention", duration("min"), "24h", Server,
		"How long dropped and overwritten files stay in the trash; 0 deletes them once no query reads them.")
	MaxCreatedFiles = declare("hive.exec.max.created.files", integer(1, math.MaxInt), "100000", Session,
		"Most files that one statement may write.")
	FileFormatCheck = declare("hive.fileformat.check", boolean, "true", Session,
		"Refuse to LOAD a file that is not in the table's format.")
)
