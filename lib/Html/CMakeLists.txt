gpuport_library(Html PCH Ast DEPENDS gpuportVerify gpuportLint)
gpuport_resources(gpuportHtmlTemplates html *.mustache *.css)
add_dependencies(gpuportHtml gpuportHtmlTemplates)
