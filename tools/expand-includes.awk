# Prints a shader with each `#include "path"` line replaced by shaders/path. A file is included once.
function expand(file,    line, parts, status) {
    if (seen[file]++)
        return
    while ((status = (getline line < file)) > 0) {
        if (line ~ /^#include "/) {
            split(line, parts, "\"")
            expand("shaders/" parts[2])
        } else {
            print line
        }
    }
    if (status < 0) {
        print "cannot read " file > "/dev/stderr"
        exit 1
    }
}

BEGIN { expand(ARGV[1]) }
