# awk -v program=FXD -v version=VERSION -f man-page.awk fxd.1.in
# Fills the man page's template with what the program says about itself.

function replace_all(text, old, new,    at, done) {
    for (done = ""; (at = index(text, old)); text = substr(text, at + length(old)))
        done = done substr(text, 1, at - 1) new
    return done text
}

# Markdown's backslash escapes and `code` as roff, safe at the start of a line.
function roff(text,    i, letter, in_code, out) {
    out = "\\&"
    for (i = 1; i <= length(text); i++) {
        letter = substr(text, i, 1)
        if (letter == "`") {
            out = out ((in_code = !in_code) ? "\\fB" : "\\fR")
            continue
        }
        if (letter == "\\" && (!in_code || substr(text, i + 1, 1) == "|"))
            letter = substr(text, ++i, 1)
        out = out (letter in glyphs ? glyphs[letter] : letter)
    }
    return out
}

# In the usage, a command is indented by two spaces and what is said of it by more.
function print_commands(    command, line) {
    for (command = program " help"; (command | getline line) > 0;) {
        if (sub(/^   +/, "", line))
            print roff(line) "\n.br"
        else if (sub(/^  /, "", line))
            print ".TP\n" roff("`" line "`")
    }
}

# The cells are a name, what it takes, its default, and its meaning followed by its choices.
function print_row(line,    cells, parts, count, i) {
    split(replace_all(line, "\\|", "\001"), cells, / *\| */)
    for (i = 2; i <= 5; i++)
        cells[i] = replace_all(cells[i], "\001", "\\|")
    print ".TP\n" roff(cells[2] " (" cells[3] (cells[4] == "" ? "" : "; default " cells[4]) ")")
    count = split(cells[5], parts, "<br>")
    print roff(parts[1])
    for (i = 2; i <= count; i++)
        print ".RS\n.IP \\(bu 2\n" roff(parts[i]) "\n.RE"
}

# The introduction and the HTTP errors are left out.
function print_reference(    command, line, wanted) {
    for (command = program " describe reference"; (command | getline line) > 0;) {
        if (sub(/^## /, "", line)) {
            if ((wanted = line != "errors"))
                print ".SH " (line == "request" || line == "settings" ? "" : "EFFECT ") toupper(line)
        } else if (!wanted || line == "" || line ~ /^\|( name |---)/)
            continue
        else if (sub(/^### /, "", line))
            print ".SS " roff(line)
        else if (line ~ /^\|/)
            print_row(line)
        else
            print ".PP\n" roff(line)
    }
}

BEGIN {
    glyphs["\\"] = "\\e"
    glyphs["-"] = "\\-"
    glyphs[","] = ",\\:"  # long JSON may break after a comma
    glyphs["'"] = "\\(aq"
    glyphs["\""] = "\\(dq"
}

$0 == "@COMMANDS@" { print_commands(); next }
$0 == "@REFERENCE@" { print_reference(); next }
{ print replace_all($0, "@VERSION@", version) }
