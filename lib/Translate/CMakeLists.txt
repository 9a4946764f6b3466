gpuport_library(Translate PCH Ast DEPENDS gpuportAnalysis gpuportProject gpuportPtx)

# Builds the files that match PATTERN into the library, as NAME.inc.
function(translate_embed name pattern)
  file(GLOB inputs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${pattern}")
  string(JOIN "," joined ${inputs})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
  add_custom_command(OUTPUT "${output}" DEPENDS Embed.cmake ${inputs}
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DINPUTS=${joined}" -P Embed.cmake
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
  target_sources(gpuportTranslate PRIVATE "${output}")
endfunction()

translate_embed(ApiMap Data/api-map.tsv)
translate_embed(ApiNotes Data/api-notes.tsv)
translate_embed(HipOnly Data/hip-only.tsv)
translate_embed(Retired Data/retired.cuh)
translate_embed(SupportCode "SupportCode/*.hip")
target_include_directories(gpuportTranslate PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
