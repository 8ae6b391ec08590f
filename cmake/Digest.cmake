# Script: writes to OUTPUT a string literal that changes whenever one of the files in INPUTS does.
set(digest "")
foreach(input ${INPUTS})
  file(SHA1 ${input} hash)
  string(SHA1 digest "${digest}${hash}")
endforeach()
file(WRITE ${OUTPUT} "\"${digest}\"\n")
