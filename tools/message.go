package tools

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"bureau/app"
)

const (
	// maxMessage is the most bytes in one MCP message.
	maxMessage = 16 << 20
	// So much of an oversized message's end is kept, to look for its ID.
	keptTail = 512
)

// An oversized message has been read past, and needs an answer.
type oversized struct {
	id   string
	size int
}

func (o *oversized) Error() string {
	return fmt.Sprintf("The message is %d bytes; the limit is %d. Nothing was done. Send less at once.", o.size, maxMessage)
}

func (o *oversized) response() []byte { return errorResponse(o.id, mcp.INVALID_REQUEST, o.Error()) }

// Some clients write the ID last.
var trailingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?}\s*$`)
})

// readMessage returns the next line, with its line end. If the input ends
// inside a line, it returns what there was, and the error.
func readMessage(from *bufio.Reader) (line []byte, err error) {
	// Appending instead would copy a large message five times over.
	var chunks [][]byte
	for size := 0; ; {
		chunk, err := from.ReadSlice('\n')
		if size += len(chunk); size > maxMessage+len("\r\n") {
			return nil, skipMessage(from, slices.Concat(append(chunks, chunk)...), err)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(append(chunks, chunk), nil), err
		}
		chunks = append(chunks, bytes.Clone(chunk))
	}
}

func skipMessage(from *bufio.Reader, head []byte, err error) error {
	skipped := &oversized{id: gjson.GetBytes(head, "id").Raw, size: len(head)}
	tail := bytes.Clone(head[len(head)-keptTail:])
	for errors.Is(err, bufio.ErrBufferFull) {
		var chunk []byte
		chunk, err = from.ReadSlice('\n')
		skipped.size += len(chunk)
		tail = append(tail, chunk...)
		tail = slices.Delete(tail, 0, len(tail)-keptTail)
	}
	if err != nil {
		return err
	}
	if match := trailingID().FindSubmatch(tail); skipped.id == "" && match != nil {
		skipped.id = string(match[1])
	}
	return skipped
}

func isID(id gjson.Result) bool { return id.Type == gjson.Number || id.Type == gjson.String }

// idKey is equal for the different ways of writing one request ID.
func idKey(id gjson.Result) string {
	if id.Type == gjson.String {
		return `"` + id.Str
	}
	return id.String()
}

func errorResponse(id string, code int, message string) []byte {
	if !gjson.Valid(id) || !isID(gjson.Parse(id)) {
		id = "null"
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n", id, code, appendQuoted(nil, message))
}

// toolResponse is the line that answers a tools/call. It is put together by
// hand because its parts are already encoded, and may be large.
func toolResponse(room []byte, id string, modern bool, result app.ToolResult) []byte {
	line := slices.Grow(room, len(result.JSON)+len(result.Text)*5/4+256)
	line = append(append(append(line, `{"jsonrpc":"2.0","id":`...), id...), `,"result":{"content":[{"type":"text","text":`...)
	line = append(appendQuoted(line, result.Text), '}')
	for _, block := range result.Blocks {
		line = append(append(line, ','), block...)
	}
	line = append(append(line, `],"structuredContent":`...), result.JSON...)
	if result.IsError {
		line = append(line, `,"isError":true`...)
	}
	if modern {
		line = fmt.Appendf(line, `,"resultType":%q,"_meta":{%q:{"name":%q,"version":%q}}`, mcp.ResultTypeComplete, mcp.MetaKeyServerInfo, serverName, app.Version)
	}
	return append(line, "}}\n"...)
}
