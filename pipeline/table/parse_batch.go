package table

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// batch hands out the arrays and buffers of a record batch in their order.
type batch struct {
	*file
	rows        int
	body        []byte
	nodes       []int64 // pairs of length and null count
	buffers     []int64 // pairs of offset and size
	viewBuffers []int64 // how many data buffers each string-view array has
	compression *object
}

func (f *file) newBatch(header *object, body []byte) *batch {
	nodes, _ := header.vector(batchNodes, 16)
	buffers, _ := header.vector(batchBuffers, 16)
	views, _ := header.vector(batchViews, 8)
	rows := header.int64(batchLength)
	require(0 <= rows && rows <= MaxRows, "a row count is out of range")
	return &batch{f, int(rows), body, view[int64](nodes), view[int64](buffers), view[int64](views), header.child(batchCompression)}
}

// nextNode starts the next array, and returns how many of its rows are null.
func (b *batch) nextNode() int64 {
	require(len(b.nodes) >= 2 && b.nodes[0] == int64(b.rows), "a column's length is wrong")
	nulls := b.nodes[1]
	b.nodes = b.nodes[2:]
	return nulls
}

// nextNulls returns which rows of an array are null, or nil.
func (b *batch) nextNulls(nulls int64) []bool {
	valid := b.nextBuffer()
	if nulls == 0 {
		return nil
	}
	valid = section(valid, 0, (b.rows+7)/8)
	b.spend(b.rows, 1)
	null := make([]bool, b.rows)
	for row := range null {
		if null[row] = valid[row/8]>>(row%8)&1 == 0; null[row] {
			nulls--
		}
	}
	require(nulls == 0, "a count of missing values is wrong")
	return null
}

func (b *batch) nextBuffer() []byte {
	require(len(b.buffers) >= 2, "a buffer is missing")
	b.spend(1, 256)
	data := section(b.body, int(b.buffers[0]), int(b.buffers[1]))
	b.buffers = b.buffers[2:]
	b.buffered += len(data)
	require(b.buffered <= len(b.data), "its buffers overlap")
	if b.compression == nil || len(data) == 0 {
		return data
	}
	size, packed := int(numberAt[int64](data, 0)), section(data, 8, len(data)-8)
	if size == -1 { // stored as it is
		return packed
	}
	b.spend(size, 1)
	return b.unpack(b.compression.byte(compressionCodec), packed, size)
}

// codecs keeps the decompressors, which are costly to make.
type codecs struct {
	lz4  *lz4.Reader
	zstd *zstd.Decoder
}

// unpack grows its result as data arrives, so a false size allocates little.
func (c *codecs) unpack(codec byte, packed []byte, size int) []byte {
	const codecLZ4, codecZstd = 0, 1
	var source io.Reader
	switch codec {
	case codecLZ4:
		if c.lz4 == nil {
			c.lz4 = lz4.NewReader(nil)
		}
		c.lz4.Reset(bytes.NewReader(packed))
		source = c.lz4
	case codecZstd:
		var err error
		if c.zstd == nil {
			// With a concurrency of 1 the decoder starts no goroutine and needs no Close.
			c.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<27))
		}
		require(err == nil && c.zstd.Reset(bytes.NewReader(packed)) == nil, "a buffer cannot be decompressed")
		source = c.zstd
	}
	require(source != nil, "its compression is unknown")
	out := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
	_, err := io.CopyN(out, source, int64(size))
	require(err == nil, "a buffer cannot be decompressed")
	return out.Bytes()
}
