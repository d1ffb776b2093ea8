//! The projection methods, and what each dialect calls them and their parameters.

use Slot::*;

/// What a parameter means, whatever its method calls it. The table gives values in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Latitude,
    Longitude,
    Scale,
    Easting,
    Northing,
    Parallel,
    SecondParallel,
    Azimuth,
    Skew,
    Height,
}

pub const SLOTS: usize = 10;

impl Slot {
    pub fn is_length(self) -> bool {
        matches!(self, Easting | Northing | Height)
    }

    /// The slot of a parameter's name in any dialect.
    pub fn named(name: &str) -> Option<Slot> {
        let name = plain(name);
        let mut parameters = METHODS.iter().flat_map(|method| method.parameters);
        let known = parameters.find(|known| [known.name, known.ogc, known.esri].iter().any(|own| plain(own) == name));
        known.map(|known| known.slot).or(match &*name {
            "scalefactoroninitialline" => Some(Scale),
            "azimuthofinitialline" => Some(Azimuth),
            "latitudeoftruescale" => Some(Parallel),
            "longitudeoforigin" | "straightverticallongitudefrompole" => Some(Longitude),
            _ => None,
        })
    }
}

/// A name without its case, spaces and punctuation, in which dialects differ. CH1903+ is not CH1903.
pub fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric() || *letter == '+').flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub slot: Slot,
    pub code: u16,
    pub name: &'static str,
    pub ogc: &'static str,
    pub esri: &'static str,
    pub proj: &'static str,
}

impl Parameter {
    const fn new(slot: Slot, code: u16, [name, ogc, esri, proj]: [&'static str; 4]) -> Parameter {
        Parameter { slot, code, name, ogc, esri, proj }
    }

    const fn ogc(self, ogc: &'static str) -> Parameter {
        Parameter { ogc, ..self }
    }

    const fn esri(self, esri: &'static str) -> Parameter {
        Parameter { esri, ..self }
    }

    const fn proj(self, proj: &'static str) -> Parameter {
        Parameter { proj, ..self }
    }
}

pub struct Method {
    /// 0 if the EPSG has none.
    pub code: u16,
    pub name: &'static str,
    /// In WKT 1. Empty where that dialect has no word for it.
    pub ogc: &'static str,
    pub esri: &'static str,
    pub proj: &'static str,
    pub parameters: &'static [Parameter],
}

impl Method {
    pub fn coded(code: u16) -> Option<&'static Method> {
        METHODS.iter().find(|method| method.code == code && code != 0)
    }

    /// The first that has this name in any dialect. Where a name stands for several, the parameters tell them apart:
    /// see `Projection::settle`.
    pub fn named(name: &str) -> Option<&'static Method> {
        let name = plain(name);
        let has_it = |own: &&str| !own.is_empty() && plain(own) == name;
        let known = METHODS.iter().find(|method| [method.name, method.ogc, method.esri].iter().any(has_it));
        known.or(Method::coded(match &*name {
            "gausskruger" | "transversemercatorcomplex" => 9807,
            "lambertconformalconic" | "lambertconformalconic2sp" => 9802,
            "stereographicsouthpole" => 9829,
            "hotineobliquemercatorazimuthnaturalorigin" => 9812,
            "hotineobliquemercatorazimuthcenter" | "obliquemercator" | "swissobliquecylindrical" => 9815,
            "platecarree" | "equidistantcylindricalspherical" => 1028,
            "lambertcylindricalequalareaspherical" | "behrmann" => 9835,
            "mercator1spspherical" => 9804,
            "modifiedazimuthalequidistant" => 1125,
            _ => 0,
        }))
    }
}

const LAT: Parameter =
    Parameter::new(Latitude, 8801, ["Latitude of natural origin", "latitude_of_origin", "Latitude_Of_Origin", "lat_0"]);
const LON: Parameter =
    Parameter::new(Longitude, 8802, ["Longitude of natural origin", "central_meridian", "Central_Meridian", "lon_0"]);
const K: Parameter =
    Parameter::new(Scale, 8805, ["Scale factor at natural origin", "scale_factor", "Scale_Factor", "k_0"]);
const X: Parameter = Parameter::new(Easting, 8806, ["False easting", "false_easting", "False_Easting", "x_0"]);
const Y: Parameter = Parameter::new(Northing, 8807, ["False northing", "false_northing", "False_Northing", "y_0"]);
const FIRST: Parameter = Parameter::new(
    Parallel,
    8823,
    ["Latitude of 1st standard parallel", "standard_parallel_1", "Standard_Parallel_1", "lat_1"],
);
const SECOND: Parameter = Parameter::new(
    SecondParallel,
    8824,
    ["Latitude of 2nd standard parallel", "standard_parallel_2", "Standard_Parallel_2", "lat_2"],
);
const TRUE_SCALE: Parameter = FIRST.proj("lat_ts");
const MID_LAT: Parameter = LAT.ogc("latitude_of_center");
const MID_LON: Parameter = LON.ogc("longitude_of_center");
const FALSE_LAT: Parameter = Parameter { code: 8821, name: "Latitude of false origin", ..LAT };
const FALSE_LON: Parameter = Parameter { code: 8822, name: "Longitude of false origin", ..LON };
const FALSE_X: Parameter = Parameter { code: 8826, name: "Easting at false origin", ..X };
const FALSE_Y: Parameter = Parameter { code: 8827, name: "Northing at false origin", ..Y };
const ORIGIN_LON: Parameter = Parameter { code: 8833, name: "Longitude of origin", ..LON };
const CENTRE_LAT: Parameter =
    Parameter { code: 8811, name: "Latitude of projection centre", esri: "Latitude_Of_Center", ..MID_LAT };
const CENTRE_LON: Parameter = Parameter::new(
    Longitude,
    8812,
    ["Longitude of projection centre", "longitude_of_center", "Longitude_Of_Center", "lonc"],
);
const CENTRE_K: Parameter = Parameter { code: 8815, name: "Scale factor at projection centre", ..K };
const CENTRE_X: Parameter = Parameter { code: 8816, name: "Easting at projection centre", ..X };
const CENTRE_Y: Parameter = Parameter { code: 8817, name: "Northing at projection centre", ..Y };
const AZIMUTH: Parameter =
    Parameter::new(Azimuth, 8813, ["Azimuth at projection centre", "azimuth", "Azimuth", "alpha"]);
const SKEW: Parameter = Parameter::new(
    Skew,
    8814,
    ["Angle from Rectified to Skew Grid", "rectified_grid_angle", "XY_Plane_Rotation", "gamma"],
);

const SCALED: &[Parameter] = &[LAT, LON, K, X, Y];
const UNSCALED: &[Parameter] = &[LAT, LON, X, Y];
const CENTRED: &[Parameter] = &[MID_LAT, MID_LON, X, Y];
const WORLD: &[Parameter] = &[LON, X, Y];
const MID_WORLD: &[Parameter] = &[MID_LON, X, Y];
const CYLINDER: &[Parameter] = &[TRUE_SCALE, LON, X, Y];
const CONE: &[Parameter] = &[FALSE_LAT, FALSE_LON, FIRST, SECOND, FALSE_X, FALSE_Y];
const MID_CONE: &[Parameter] =
    &[FALSE_LAT.ogc("latitude_of_center"), FALSE_LON.ogc("longitude_of_center"), FIRST, SECOND, FALSE_X, FALSE_Y];
const MICHIGAN: &[Parameter] = &[
    FALSE_LAT,
    FALSE_LON,
    FIRST,
    SECOND,
    FALSE_X,
    FALSE_Y,
    Parameter { code: 1038, name: "Ellipsoid scaling factor", ..K },
];
const TANGENT_CONE: &[Parameter] =
    &[Parameter { code: 8801, name: LAT.name, ..FIRST }, K, FALSE_LAT, FALSE_LON, FALSE_X, FALSE_Y];
const POLAR: &[Parameter] = &[
    Parameter { code: 8832, name: "Latitude of standard parallel", ogc: "latitude_of_origin", ..TRUE_SCALE },
    ORIGIN_LON,
    X,
    Y,
];
const KROVAK: &[Parameter] = &[
    CENTRE_LAT,
    ORIGIN_LON.ogc("longitude_of_center").esri("Longitude_Of_Center"),
    Parameter { code: 1036, name: "Co-latitude of cone axis", ..AZIMUTH },
    Parameter::new(
        Parallel,
        8818,
        ["Latitude of pseudo standard parallel", "pseudo_standard_parallel_1", "Pseudo_Standard_Parallel_1", "lat_ts"],
    ),
    Parameter { code: 8819, name: "Scale factor on pseudo standard parallel", ..K },
    X,
    Y,
];
const HOTINE_A: &[Parameter] = &[CENTRE_LAT, CENTRE_LON, AZIMUTH, SKEW, CENTRE_K, X, Y];
const HOTINE_B: &[Parameter] = &[CENTRE_LAT, CENTRE_LON, AZIMUTH, SKEW, CENTRE_K, CENTRE_X, CENTRE_Y];
const URBAN: &[Parameter] = &[
    LAT.esri("Latitude_Of_Center"),
    LON.esri("Longitude_Of_Center"),
    X,
    Y,
    Parameter::new(Height, 1039, ["Projection plane origin height", "", "Height", "h_0"]),
];
const VIEW: &[Parameter] = &[LAT.esri("Latitude_Of_Center"), LON.esri("Longitude_Of_Center"), X, Y];

const fn method(code: u16, [name, ogc, esri, proj]: [&'static str; 4], parameters: &'static [Parameter]) -> Method {
    Method { code, name, ogc, esri, proj, parameters }
}

#[rustfmt::skip]
pub const METHODS: &[Method] = &[
    method(9807, ["Transverse Mercator", "Transverse_Mercator", "Transverse_Mercator", "tmerc"], SCALED),
    method(9808, ["Transverse Mercator (South Orientated)", "Transverse_Mercator_South_Orientated", "Transverse_Mercator", "tmerc"], SCALED),
    method(9802, ["Lambert Conic Conformal (2SP)", "Lambert_Conformal_Conic_2SP", "Lambert_Conformal_Conic", "lcc"], CONE),
    method(9801, ["Lambert Conic Conformal (1SP)", "Lambert_Conformal_Conic_1SP", "Lambert_Conformal_Conic", "lcc"], SCALED),
    method(1102, ["Lambert Conic Conformal (1SP variant B)", "", "Lambert_Conformal_Conic", "lcc"], TANGENT_CONE),
    method(1051, ["Lambert Conic Conformal (2SP Michigan)", "", "Lambert_Conformal_Conic", "lcc"], MICHIGAN),
    method(9822, ["Albers Equal Area", "Albers_Conic_Equal_Area", "Albers", "aea"], MID_CONE),
    method(1119, ["Equidistant Conic", "Equidistant_Conic", "Equidistant_Conic", "eqdc"], MID_CONE),
    method(9804, ["Mercator (variant A)", "Mercator_1SP", "Mercator", "merc"], SCALED),
    method(9805, ["Mercator (variant B)", "Mercator_2SP", "Mercator", "merc"], CYLINDER),
    method(1024, ["Popular Visualisation Pseudo Mercator", "Mercator_1SP", "Mercator_Auxiliary_Sphere", "webmerc"], UNSCALED),
    method(9812, ["Hotine Oblique Mercator (variant A)", "Hotine_Oblique_Mercator", "Rectified_Skew_Orthomorphic_Natural_Origin", "omerc"], HOTINE_A),
    method(9815, ["Hotine Oblique Mercator (variant B)", "Hotine_Oblique_Mercator_Azimuth_Center", "Rectified_Skew_Orthomorphic_Center", "omerc"], HOTINE_B),
    method(0, ["Stereographic", "Stereographic", "Stereographic", "stere"], SCALED),
    method(9810, ["Polar Stereographic (variant A)", "Polar_Stereographic", "Stereographic", "stere"], SCALED),
    method(9829, ["Polar Stereographic (variant B)", "Polar_Stereographic", "Stereographic_North_Pole", "stere"], POLAR),
    method(9809, ["Oblique Stereographic", "Oblique_Stereographic", "Double_Stereographic", "sterea"], SCALED),
    method(9820, ["Lambert Azimuthal Equal Area", "Lambert_Azimuthal_Equal_Area", "Lambert_Azimuthal_Equal_Area", "laea"], CENTRED),
    method(1027, ["Lambert Azimuthal Equal Area (Spherical)", "", "", "laea"], CENTRED),
    method(1125, ["Azimuthal Equidistant", "Azimuthal_Equidistant", "Azimuthal_Equidistant", "aeqd"], CENTRED),
    method(9806, ["Cassini-Soldner", "Cassini_Soldner", "Cassini", "cass"], UNSCALED),
    method(9833, ["Hyperbolic Cassini-Soldner", "", "", "cass"], UNSCALED),
    method(9818, ["American Polyconic", "Polyconic", "Polyconic", "poly"], UNSCALED),
    method(9819, ["Krovak", "Krovak", "Krovak", "krovak"], KROVAK),
    method(1041, ["Krovak (North Orientated)", "Krovak", "Krovak", "krovak"], KROVAK),
    method(9811, ["New Zealand Map Grid", "New_Zealand_Map_Grid", "New_Zealand_Map_Grid", "nzmg"], &[LAT, LON.esri("Longitude_Of_Origin"), X, Y]),
    method(1052, ["Colombia Urban", "", "IGAC_Plano_Cartesiano", "col_urban"], URBAN),
    method(9835, ["Lambert Cylindrical Equal Area", "Cylindrical_Equal_Area", "Cylindrical_Equal_Area", "cea"], CYLINDER),
    method(1028, ["Equidistant Cylindrical", "Equirectangular", "Equidistant_Cylindrical", "eqc"], CYLINDER),
    method(9840, ["Orthographic", "Orthographic", "Orthographic", "ortho"], VIEW),
    method(1078, ["Equal Earth", "", "Equal_Earth", "eqearth"], WORLD),
    method(0, ["Gnomonic", "Gnomonic", "Gnomonic", "gnom"], VIEW),
    method(0, ["Mollweide", "Mollweide", "Mollweide", "moll"], WORLD),
    method(0, ["Robinson", "Robinson", "Robinson", "robin"], MID_WORLD),
    method(0, ["Sinusoidal", "Sinusoidal", "Sinusoidal", "sinu"], MID_WORLD),
    method(0, ["Miller Cylindrical", "Miller_Cylindrical", "Miller_Cylindrical", "mill"], MID_WORLD),
];
