package conf

// Users' own code.
var (
	AllowUserCode = declare("hs2d.allow.user.code", boolean, "false", Server,
		"Run users' jars and scripts, as the server's own user (`--allow-user-code`). `hs2d sql` always does.")
	AuxJars = declare("hive.aux.jars.path", list, "", Server,
		"Jars, or folders of them, with Hive's classes and any others that all Java functions see.")
	UserCodeMemory = declare("hs2d.user.code.memory", size, "2g", Server,
		"Most memory of one script's process, and the heap of one JVM.")
	UserCodeTimeout = declare("hs2d.user.code.timeout", duration("s"), "10m", Server,
		"Stop a script that neither reads nor writes for this long, or a Java function that takes it over one batch; 0 for never.")
	MaxJVMs = declare("hs2d.max.jvms", integer(1, 4096), "16", Server,
		"Most JVMs at once. A statement that calls a Java function has one to itself.")
	ScriptOutputLimit = declare("hs2d.script.output.limit", size, "8g", Server,
		"Stop a script's process that has written this much more than it was given.")
	TransformEscapeInput = declare("hive.transform.escape.input", boolean, "false", Session,
		"Pass tabs, line breaks and backslashes to and from scripts as `\\t`, `\\n`, `\\r` and `\\\\`.")
)
