foreach(folder text files game notation jobs solve problems count resume compare secrets play batch stats eval variant
        search agents train study protocols)
    add_subdirectory(${folder})
endforeach()
