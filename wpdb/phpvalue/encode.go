package phpvalue

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Encode writes a value as PHP's serialize does. It panics on a type that Decode never returns.
func Encode(value any) string {
	var text strings.Builder
	encode(&text, value)
	return text.String()
}

func encode(text *strings.Builder, value any) {
	switch value := value.(type) {
	case nil:
		text.WriteString("N;")
	case bool:
		text.WriteString(map[bool]string{false: "b:0;", true: "b:1;"}[value])
	case int64:
		fmt.Fprintf(text, "i:%d;", value)
	case float64:
		fmt.Fprintf(text, "d:%s;", formatFloat(value))
	case string:
		fmt.Fprintf(text, `s:%d:"%s";`, len(value), value)
	case Array:
		fmt.Fprintf(text, "a:%d:{", len(value))
		for _, entry := range value {
			encode(text, Key(entry.Key))
			encode(text, entry.Value)
		}
		text.WriteByte('}')
	default:
		panic(fmt.Sprintf("phpvalue: cannot encode a %T", value))
	}
}

// formatFloat writes the shortest digits that read back the same, in PHP's notation.
func formatFloat(number float64) string {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return strings.ToUpper(strings.TrimPrefix(fmt.Sprint(number), "+"))
	}
	digits, power, _ := strings.Cut(strconv.FormatFloat(number, 'E', -1, 64), "E")
	exponent, _ := strconv.Atoi(power)
	if exponent >= -4 && exponent < 17 {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return fmt.Sprintf("%sE%+d", digits, exponent)
}
