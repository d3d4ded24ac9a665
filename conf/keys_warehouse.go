package conf

// Settings of writes and of the trash.
var (
	TrashRetention = declare("hs2d.trash.retention", duration("min"), "24h", Server,
		"How long dropped and overwritten files stay in the trash; 0 deletes them once no query reads them.")
	WriteBuffer = declare("hs2d.write.buffer.size", size, "64m", Session,
		"Memory in which one statement gathers rows by partition and bucket before it spills them to disk.")
)
