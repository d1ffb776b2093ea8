//! Vectors from the centre of the Earth.

use geo::Coord;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vector(pub [f64; 3]);

impl Vector {
    /// Straight up at a longitude and latitude, with a length of 1.
    pub fn up(at: Coord) -> Vector {
        let ((sin, cos), (east_sin, east_cos)) = (at.y.to_radians().sin_cos(), at.x.to_radians().sin_cos());
        Vector([cos * east_cos, cos * east_sin, sin])
    }

    /// The longitude and latitude where it points straight up.
    pub fn degrees(self) -> Coord {
        let [x, y, z] = self.0;
        Coord { x: y.atan2(x).to_degrees(), y: z.atan2(x.hypot(y)).to_degrees() }
    }

    pub fn dot(self, other: Vector) -> f64 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    pub fn cross(self, other: Vector) -> Vector {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Vector([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }
}

impl Add for Vector {
    type Output = Vector;
    fn add(self, other: Vector) -> Vector {
        Vector([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Vector {
    type Output = Vector;
    fn sub(self, other: Vector) -> Vector {
        Vector([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f64> for Vector {
    type Output = Vector;
    fn mul(self, factor: f64) -> Vector {
        Vector([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}
