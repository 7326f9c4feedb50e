//! Components that hold other components as members.

use super::check_calls;

#[test]
fn a_tag_calls_the_part_that_is_assigned_to_a_component() {
    check_calls(
        "//- menu.jsx
function Menu() {}
function Item() {}
function Other() {}
export const Tabs = forwardRef(() => null);
Menu.Row = Item;
Tabs.Tab = memo(Item);
function patch(Menu) { Menu.Row = Other; }
export default Menu;
//- app.jsx
import Menu, { Tabs } from './menu';
function A() { return <Menu.Row />; }
function B() { return <Tabs.Tab />; }",
        "app.jsx#A calls menu.jsx#Item?
        app.jsx#B calls menu.jsx#Item?",
    );
}

#[test]
fn object_assign_gives_a_component_its_parts() {
    check_calls(
        "//- menu.tsx
function Root() {}
function Item() {}
export function List() {}
export const Menu = Object.assign(Root, { Row: Item });
Object.assign(List, { Item });
export default Object.assign(() => null, { Item });
//- app.tsx
import Plain, { List, Menu } from './menu';
function A() { return <Menu.Row />; }
function B() { return <Menu />; }
function C() { return <List.Item />; }
function D() { return <Plain.Item />; }",
        "app.tsx#A calls menu.tsx#Item?
        app.tsx#B calls menu.tsx#Menu
        app.tsx#B calls menu.tsx#Root?
        app.tsx#C calls menu.tsx#Item?
        app.tsx#D calls menu.tsx#Item?",
    );
}
