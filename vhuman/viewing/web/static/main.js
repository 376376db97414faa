import { Cast } from "./cast.js";
import { Link } from "./link.js";
import { View } from "./view.js";

new Cast(new View(document.querySelector("#view")), new Link());
