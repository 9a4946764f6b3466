# cmake -DOUTPUT=FILE -DINPUTS=FILE,... -P Embed.cmake
# Writes the inputs as C++ string literals with commas between them.
string(REPLACE "," ";" inputs "${INPUTS}")
set(literals "")
set(separator "")
foreach(input IN LISTS inputs)
  file(READ "${input}" text)
  string(APPEND literals "${separator}R\"embedded(${text})embedded\"")
  set(separator ",\n")
endforeach()
file(WRITE "${OUTPUT}" "${literals}\n")
