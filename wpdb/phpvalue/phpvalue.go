// Package phpvalue reads and writes the part of PHP's serialize format that WordPress meta uses: null, booleans,
// integers, floats, strings and arrays. Objects and references are refused.
package phpvalue

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Array is a PHP array, in order. A key is an int64 or a string; a value is nil, a bool, an int64, a float64, a string
// or an Array.
type Array []Entry

// Entry is one element of an Array.
type Entry struct{ Key, Value any }

const maxDepth = 32

// Decode reads one serialized value. Its memory use is proportional to the length of text.
func Decode(text string) (any, error) {
	d := decoder{rest: text}
	value, ok := d.value(0)
	if !ok || d.rest != "" {
		return nil, fmt.Errorf("not a serialized PHP value: it breaks near byte %d", len(text)-len(d.rest))
	}
	return value, nil
}

// DecodeStored reads a meta value or an option, around which WordPress allows white space.
func DecodeStored(text string) (any, error) { return Decode(strings.Trim(text, " \t\n\r\v\x00")) }

type decoder struct{ rest string }

func (d *decoder) value(depth int) (any, bool) {
	switch {
	case d.skip("N;"):
		return nil, true
	case d.skip("b:0;"):
		return false, true
	case d.skip("b:1;"):
		return true, true
	case d.skip("i:"):
		number, err := strconv.ParseInt(d.until(";"), 10, 64)
		return number, err == nil
	case d.skip("d:"):
		text := d.until(";")
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil && floatSyntax.MatchString(text)
	case d.skip("s:"):
		length, ok := d.length(`:"`)
		if !ok {
			return nil, false
		}
		text := d.rest[:length]
		d.rest = d.rest[length:]
		return text, d.skip(`";`)
	case d.skip("a:") && depth < maxDepth:
		return d.array(depth)
	}
	return nil, false
}

func (d *decoder) array(depth int) (Array, bool) {
	count, ok := d.length(":{")
	array, places := Array{}, map[any]int{}
	for ; ok && count > 0; count-- {
		var entry Entry
		entry.Key, ok = d.key()
		if !ok {
			break
		}
		entry.Value, ok = d.value(depth + 1)
		if place, repeated := places[entry.Key]; repeated {
			array[place] = entry
		} else {
			places[entry.Key], array = len(array), append(array, entry)
		}
	}
	return array, ok && d.skip("}")
}

func (d *decoder) key() (any, bool) {
	value, ok := d.value(maxDepth) // At that depth no array is read.
	switch value.(type) {
	case int64, string:
		return Key(value), ok
	}
	return nil, false
}

// Key returns an array key as PHP keeps it: a string that spells an integer is that integer.
func Key(key any) any {
	if text, isText := key.(string); isText {
		if number, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(number, 10) == text {
			return number
		}
	}
	return key
}

// Go also reads "0x1p2", "infinity" and the like, which PHP does not.
var floatSyntax = regexp.MustCompile(`^(NAN|-?INF|[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)$`)

// length reads a count, which cannot be more than the bytes that are left.
func (d *decoder) length(end string) (int, bool) {
	length, err := strconv.ParseUint(d.until(end), 10, 31)
	return int(length), err == nil && int(length) <= len(d.rest)
}

func (d *decoder) until(end string) string {
	before, after, found := strings.Cut(d.rest, end)
	if !found {
		return ""
	}
	d.rest = after
	return before
}

func (d *decoder) skip(prefix string) (found bool) {
	d.rest, found = strings.CutPrefix(d.rest, prefix)
	return found
}
