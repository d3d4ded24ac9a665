package conf

// MaskingAlgorithm is read by mask_hash.
var MaskingAlgorithm = declare("hive.masking.algo", oneOf("md5", "sha256", "sha512"), "md5", Session,
	"Digest that `mask_hash` uses. Hive 2.3 has `md5`, and Hive 3.1 and later `sha256`.")
