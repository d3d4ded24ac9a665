package orc

import (
	"hs2d/data/types"
	"hs2d/storage/codec"
)

const magic = "ORC"

// The field numbers of ORC's protocol buffers.
const (
	postscriptFooterLength, postscriptCompression, postscriptBlockSize = 1, 2, 3
	postscriptVersion, postscriptMetadataLength                        = 4, 5
	postscriptWriterVersion, postscriptMagic                           = 6, 8000

	footerHeaderLength, footerContentLength, footerStripes, footerTypes = 1, 2, 3, 4
	footerRows, footerStatistics, footerStride, footerWriter            = 6, 7, 8, 9
	footerEncryption, footerCalendar, footerSoftware                    = 10, 11, 12

	stripeOffset, stripeIndexLength, stripeDataLength, stripeFooterLength, stripeRows = 1, 2, 3, 4, 5

	typeKind, typeChildren, typeNames, typeLength, typePrecision, typeScale = 1, 2, 3, 4, 5, 6

	stripeStreams, stripeEncodings, stripeZone = 1, 2, 3
	streamKindField, streamColumn, streamSize  = 1, 2, 3
	encodingKind, encodingDictionarySize       = 1, 2
	encodingBloom                              = 3

	// entries is the one field of a row index, a Bloom filter index, and the lists of statistics.
	entries                             = 1
	indexPositions, indexStatistics     = 1, 2
	bloomHashes, bloomWords, bloomBytes = 1, 2, 3
)

// The kinds of stream.
const (
	presentStream    = 0
	dataStream       = 1
	lengthStream     = 2
	dictionaryStream = 3
	secondaryStream  = 5
	rowIndexStream   = 6
	oldBloomStream   = 7
	bloomStream      = 8
)

// The bits of a column's encoding.
const (
	usesDictionary = 1
	usesVersion2   = 2
)

const (
	hybridCalendar    = 1
	prolepticCalendar = 2
)

// The versions of writers, each named for what it put right.
const (
	stringStatisticsVersion    = 1
	timestampStatisticsVersion = 6 // and it got the statistics of narrow decimals wrong
	decimalStatisticsVersion   = 7
)

// typeKinds and codecs are indexed by their numbers in a file.
var (
	typeKinds = []types.Kind{
		types.KindBoolean, types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt, types.KindFloat,
		types.KindDouble, types.KindString, types.KindBinary, types.KindTimestamp, types.KindArray, types.KindMap,
		types.KindStruct, types.KindUnion, types.KindDecimal, types.KindDate, types.KindVarchar, types.KindChar,
		types.KindTimestampLocal,
	}
	codecs     = []*codec.Codec{codec.None, codec.Deflate, codec.Snappy, codec.LZO, codec.LZ4, codec.Zstd, codec.Brotli}
	codecNames = []string{"NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD", "BROTLI"}
)

// compression is how all the streams of a file are cut into chunks.
type compression struct {
	codec     *codec.Codec
	blockSize int
}

const (
	chunkHeaderSize  = 3
	defaultBlockSize = 256 << 10
	// maxBlockSize is all that a chunk's header can state.
	maxBlockSize = 1<<23 - 1
	// timestampBase is 2015-01-01, from which timestamps count their seconds.
	timestampBase = 1420070400
)
