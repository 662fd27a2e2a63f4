package jsonl

import "bytes"

// MaxDepth is the most objects and arrays within each other, with the line's own.
// Putting fields in order moves a value once for each object around it.
const MaxDepth = 256

// tooDeep reports whether a line, valid or not, opens more than MaxDepth at once.
func tooDeep(line []byte) bool {
	if len(line) <= MaxDepth || bytes.Count(line, []byte("{"))+bytes.Count(line, []byte("[")) <= MaxDepth {
		return false
	}
	depth, inString := 0, false
	for i := 0; i < len(line) && depth <= MaxDepth; i++ {
		switch b := line[i]; {
		case b == '"':
			inString = !inString
		case inString && b == '\\':
			i++
		case inString:
		case b == '{' || b == '[':
			depth++
		case b == '}' || b == ']':
			depth--
		}
	}
	return depth > MaxDepth
}
