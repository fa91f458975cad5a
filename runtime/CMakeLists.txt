foreach(folder text files game notation jobs solve problems count resume compare play batch stats eval variant search
        train study protocols)
    add_subdirectory(${folder})
endforeach()
