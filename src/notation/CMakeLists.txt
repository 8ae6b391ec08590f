find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
oddnote_module(notation USES core io align LIBRARIES pugixml::pugixml nlohmann_json::nlohmann_json)
