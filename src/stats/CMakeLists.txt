find_package(Boost REQUIRED)
oddnote_module(stats USES core LIBRARIES Boost::headers)
